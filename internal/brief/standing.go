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
	broken, isRetry := b.brokenOff()
	if isRetry {
		l.add(item{rank: essential, words: describeTurn(broken, "") + " It has done nothing since.", short: 200})
		b.addSteps(l, broken, nil) // its last words are in the task, before the retry
	} else {
		b.addLatestTurn(l)
	}
	files := slices.Clone(b.story.Work.TurnFiles)
	slices.Reverse(files)
	l.files(vital, "Files changed in this turn, latest first: ", files, 700)
}

func (b *Brief) addLatestTurn(l *layout) {
	turn, found := b.task.Latest()
	if found {
		l.add(item{rank: essential, words: describeTurn(turn, " on the latest message"), short: 200})
	}
	// The steps are known only of the very last turn, and a greeting or a rule may have followed this one.
	isLast := !found || turn == b.story.Talk.Turns[len(b.story.Talk.Turns)-1]
	showsSteps := isLast && turn.IsUnfinished()
	if !showsSteps || len(b.remarks) == 0 {
		l.add(lastWords(turn.Said))
	}
	if showsSteps {
		b.addSteps(l, turn, b.remarks)
	}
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
