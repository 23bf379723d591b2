package brief

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

// addStanding adds how the latest turn stands, what the agent said and did in it, and the files that it changed.
func (b *Brief) addStanding(l *layout) {
	l.chronicle("Where the work stands")
	turn, found := b.task.Latest()
	if found {
		l.add(item{rank: essential, words: describeTurn(turn), short: 200})
	}
	turns := b.story.Talk.Turns
	if len(turns) == 0 || turn == turns[len(turns)-1] {
		b.addSteps(l, turn)
	} else {
		l.add(lastWords(turn.Said))
	}
	files := slices.Clone(b.story.Work.TurnFiles)
	slices.Reverse(files)
	l.files(vital, "Files changed in this turn, latest first: ", files, 700)
}

func describeTurn(turn session.Turn) string {
	after := text.Count(turn.Did.Calls, "call") + " and " + text.Count(turn.Did.Edits, "edit")
	switch {
	case turn.Ending == session.Unseen:
		return ""
	case turn.Ending == session.Answered:
		return "The agent has answered the latest message, after " + after + "."
	case turn.Ending == session.Interrupted:
		return "The user stopped the agent after " + after + " on the latest message."
	case turn.Ending == session.RateLimited:
		return "A rate limit cut the agent off after " + after + " on the latest message."
	case turn.Ending == session.Errored:
		return "An error cut the agent off after " + after + " on the latest message."
	case turn.Did == session.Tally{} && turn.Said == "":
		return "The agent has not begun on the latest message."
	default:
		return "The agent is part way through the latest message, with " + after + " so far."
	}
}

func (b *Brief) addTodos(l *layout) {
	work := b.story.Work
	l.section("Still to do")
	l.add(item{rank: vital, label: "- Next, by the session notes: ", words: b.notes.NextAction, short: 200, cut: onOneLine})
	for i, todo := range work.Todos {
		switch {
		case todo.Status == agent.TodoStarted:
			l.line(vital, "(in progress) "+todo.Text, 200)
		case i < 6:
			l.line(vital, todo.Text, 140)
		default:
			l.line(useful, todo.Text, 140)
		}
	}
	l.list("Open in an earlier session, and perhaps done since", work.Aside, 6, useful)
	if len(work.Todos) > 0 {
		l.list("Done", session.Latest(work.Closed, 5), 3, useful)
	}
}
