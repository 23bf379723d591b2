package brief

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/text"
)

const (
	agentSaid = "- The agent said: "
	// shortWords is the length up to which a prompt is shown with what it answers, whatever it says.
	shortWords = 12
)

// addTask adds the request, and the exchange that followed it.
func (b *Brief) addTask(l *layout) {
	l.section(prompt.TaskTitle)
	turns := slices.DeleteFunc(slices.Clone(b.task.Turns), session.Turn.IsAside)
	request := item{rank: essential, words: b.Task(), short: 700, long: 3000, cut: prompt.Excerpt}
	switch {
	case b.task.Corrected:
		request.label = prompt.StatedLabel
	case request.words == "" && len(turns) == 0:
		request.words = prompt.NoRequest + ". Ask the user."
	case request.words == "":
		request.words = prompt.NoRequest + " in words, only what follows."
	case b.task.Request == "":
		request.label = prompt.NotesLabel
	}
	var before session.Turn // the turn whose last words the next prompt answers
	if len(turns) > 0 && turns[0].Role == session.Opens {
		before, turns = turns[0], turns[1:]
	}
	if len(turns) > 0 {
		request.short, request.long = 400, 1600 // the follow-ups say more of what to do now
	}
	if plan := prompt.Read(request.words).Plan(); plan != "" {
		request.label, request.words = "Implement the following plan: ", plan
	}
	l.add(request)
	addFollowUps(l, before, withoutRetries(turns))
}

func addFollowUps(l *layout, before session.Turn, turns []session.Turn) {
	const offered = 12
	l.omit(max(len(turns)-offered, 0))
	latest := len(turns) - 1
	// "Continue" after an interruption says less than the prompt before it.
	for latest > 0 && prompt.Read(turns[latest].Words).Bare() && turns[latest-1].IsUnfinished() {
		latest--
	}
	for i, turn := range turns {
		typed := prompt.Read(turn.Words)
		said := item{rank: background, label: saidLabel(before), words: before.Said, short: 200, long: 200, cut: closing}
		words := item{rank: useful, label: "- Then the user: ", words: wordsOf(turn), short: 200, cut: prompt.Excerpt}
		before = turn
		isShort := prompt.Length(turn.Words) <= shortWords
		switch {
		case i >= latest:
			words.rank, words.short, words.long = essential, 600, 2400
			said.rank, said.short, said.long, said.cut = vital, 400, 800, typed.Answered
			if isShort || typed.Answers() {
				said.rank, said.short, said.long = essential, 700, 3200
			}
		case i >= latest-2:
			words.rank = important
			said.rank, said.short, said.long, said.cut = useful, 300, 600, typed.Answered
			if isShort {
				said.rank = important
			}
		case typed.Bare() || prompt.Length(turn.Words) == 1:
			continue // without all of what it answered it says nothing
		case i < latest-4:
			words.rank = background
		}
		if i == len(turns)-1 {
			words.label = "- The user's latest message: "
		}
		if i >= len(turns)-offered {
			l.add(said)
			l.add(words)
		}
	}
}

func wordsOf(turn session.Turn) string {
	if turn.Role == session.Aside {
		return cmp.Or(turn.Words, "(started a new session with coco's brief, to carry on)")
	}
	return cmp.Or(turn.Words, "(an image or attachment, with no words)")
}

// closing is the last line of a message, where an agent puts its question. The fence that ends some code is no line.
func closing(message string, limit int) string {
	message = strings.TrimSpace(strings.TrimSuffix(message, "```"))
	return onOneLine(message[strings.LastIndex(message, "\n")+1:], limit)
}

// withoutRetries leaves out each prompt that the next says again, as after an interruption.
func withoutRetries(turns []session.Turn) []session.Turn {
	var kept []session.Turn
	for i, turn := range turns {
		if i+1 == len(turns) || !isRetried(turn, turns[i+1].Words) {
			kept = append(kept, turn)
		}
	}
	return kept
}

func isRetried(turn session.Turn, next string) bool {
	return turn.IsUnfinished() && turn.Did.Edits == 0 && strings.HasPrefix(next, turn.Words)
}

// saidLabel introduces a turn's last words with what the turn did.
func saidLabel(turn session.Turn) string {
	switch {
	case turn.Ending == session.Interrupted:
		return "- The agent said, before the user stopped it: "
	case turn.Did.Commits > 0:
		return "- The agent committed, and said: "
	case turn.Did.Edits > 0:
		return "- The agent made " + text.Count(turn.Did.Edits, "edit") + ", and said: "
	default:
		return agentSaid
	}
}
