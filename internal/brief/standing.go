package brief

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

// addStanding adds how the latest turn stands, what the agent said and did in it, and the files that it changed.
func (b *Brief) addStanding(l *layout) {
	l.section("Where the work stands")
	turn, found := b.task.Latest()
	broken, isRetry := b.brokenOff()
	turns := b.story.Talk.Turns
	switch {
	case isRetry:
		l.add(item{rank: essential, words: describeTurn(broken, "") + " It has done nothing since.", short: 200})
		b.addSteps(l, broken, nil) // its last words are in the task, before the retry
	case found && turn != turns[len(turns)-1]:
		l.add(item{rank: essential, words: describeTurn(turn, onLatest), short: 200})
		l.add(lastWords(turn.Said))
	default:
		if found {
			l.add(item{rank: essential, words: describeTurn(turn, onLatest), short: 200})
		}
		if !turn.IsUnfinished() || len(b.remarks) == 0 {
			l.add(lastWords(turn.Said))
		}
		if turn.IsUnfinished() {
			b.addSteps(l, turn, b.remarks)
		}
	}
	files := slices.Clone(b.story.Work.TurnFiles)
	slices.Reverse(files)
	l.files(vital, "Files changed in this turn, latest first: ", files, 700)
}

// brokenOff finds an unfinished turn after which only fruitless prompts came, as at a rate limit.
func (b *Brief) brokenOff() (turn session.Turn, found bool) {
	for at, turn := range slices.Backward(b.task.Turns) {
		if !isFruitless(turn) {
			return turn, turn.IsUnfinished() && at < len(b.task.Turns)-1
		}
	}
	return turn, false
}

func isFruitless(turn session.Turn) bool { return turn.Did == session.Tally{} && turn.Said == "" }

const onLatest = " on the latest message"

func describeTurn(turn session.Turn, which string) string {
	after := text.Count(turn.Did.Calls, "call") + " and " + text.Count(turn.Did.Edits, "edit") + which + "."
	switch {
	case turn.Ending == session.Unseen:
		return ""
	case turn.Ending == session.Answered:
		return "The agent has given its answer, after " + after
	case turn.Ending == session.Interrupted:
		return "The user stopped the agent after " + after
	case turn.Ending == session.RateLimited:
		return "A rate limit cut the agent off after " + after
	case turn.Ending == session.Errored:
		return "An error cut the agent off after " + after
	case isFruitless(turn):
		return "The agent has not begun" + which + "."
	default:
		return "The agent is part way through, after " + after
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
	l.list("Open in earlier work, and perhaps done since", work.Aside, 6, useful)
	if len(work.Todos) > 0 {
		l.list("Done", session.Latest(work.Closed, 5), 3, useful)
	}
}
