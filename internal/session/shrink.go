package session

import (
	"slices"

	"coco/internal/prompt"
	"coco/internal/text"
)

// Every hook writes the talk back, so it is kept small: turns are cut to a line as they age, and then let go.
const (
	maxWordsChars  = 4000
	maxSaidChars   = 5000 // until the next prompt shows which part of it counts
	answeredChars  = 1600
	maxRemarkChars = 700
	maxRemarks     = 7

	wholeTurns   = 4  // the latest ones keep all their words
	recentTurns  = 12 // and these a paragraph from each side
	recentChars  = 500
	firstChars   = 1200
	oldChars     = 160
	maxTalkBytes = 40 << 10
	// turnOverhead is about what a turn's keys and numbers take.
	turnOverhead = 120
)

// shrink spares the request that opened the task, however many turns follow it,
// and the first of all, which often names the larger effort.
func (t *Talk) shrink() {
	opener := len(t.Task().Before)
	first := slices.IndexFunc(t.Turns, Turn.BeganWork)
	size := 0
	for at := range t.Turns {
		turn := &t.Turns[at]
		age := len(t.Turns) - at
		switch {
		case age <= wholeTurns:
		case at == opener:
			turn.cutTo(maxWordsChars)
		case at == first:
			turn.cutTo(firstChars)
		case age <= recentTurns:
			turn.cutTo(recentChars)
		default:
			turn.Words = text.ClipWords(turn.Words, oldChars)
			turn.Said = ""
		}
		size += turn.size()
	}
	count, kept := len(t.Turns), t.Turns[:0]
	for at, turn := range t.Turns {
		if size > maxTalkBytes && at != opener && at != first && at < count-recentTurns {
			size -= turn.size()
			t.Dropped++
		} else {
			kept = append(kept, turn)
		}
	}
	t.Turns = kept
}

func (t *Turn) cutTo(wordsChars int) {
	t.Words = prompt.Excerpt(t.Words, wordsChars)
	t.Said = prompt.Outline(t.Said, recentChars)
}

// BeganWork reports whether the turn opened a task with more than a passing question.
func (t Turn) BeganWork() bool {
	return t.Role == Opens && (t.Did.Edits > 0 || prompt.Length(t.Words) > 2*shortReply || prompt.Read(t.Words).Requests())
}

func (t Turn) size() int { return len(t.Words) + len(t.Said) + turnOverhead }
