package session

import (
	"slices"

	"coco/internal/text"
)

// Every hook writes the talk back, so it is kept small: turns are cut to a line as they age, and then let go.
const (
	maxWordsChars  = 4000
	maxSaidChars   = 2400
	maxRemarkChars = 700
	maxRemarks     = 5

	wholeTurns   = 4  // the latest ones keep all their words
	recentTurns  = 12 // and these a paragraph from each side
	recentChars  = 500
	oldChars     = 160
	maxTalkBytes = 40 << 10
	// turnOverhead is about what a turn's keys and numbers take.
	turnOverhead = 120
)

// shrink spares the request that opened the task, however many turns follow it.
func (t *Talk) shrink() {
	opener := len(t.Task().Before)
	size := 0
	for at := range t.Turns {
		turn := &t.Turns[at]
		switch age := len(t.Turns) - at; {
		case age <= wholeTurns:
		case at == opener:
			turn.Said = text.ClipMiddle(turn.Said, recentChars)
		case age <= recentTurns:
			turn.Words = text.ClipMiddle(turn.Words, recentChars)
			turn.Said = text.ClipMiddle(turn.Said, recentChars)
		default:
			turn.Words = text.ClipWords(turn.Words, oldChars)
			turn.Said = ""
		}
		size += turn.size()
	}
	for size > maxTalkBytes && len(t.Turns) > recentTurns {
		drop := 0
		if opener == 0 {
			drop = 1
		} else {
			opener--
		}
		size -= t.Turns[drop].size()
		t.Turns = slices.Delete(t.Turns, drop, drop+1)
		t.Dropped++
	}
}

func (t Turn) size() int { return len(t.Words) + len(t.Said) + turnOverhead }
