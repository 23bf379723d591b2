package brief

import (
	"slices"

	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/text"
)

const stepsShown = 10

// step is a call, or a run of equal ones with no words between.
type step struct {
	session.Call
	before int // the session's calls before it
	times  int
}

// addSteps adds the agent's latest words and calls, in the order in which they came.
func (b *Brief) addSteps(l *layout, turn session.Turn, remarks []session.Remark) {
	steps, next := session.Latest(b.stepsOf(turn), stepsShown), 0
	for i, step := range steps {
		for ; next < len(remarks) && remarks[next].Calls <= step.before; next++ {
			l.add(remarkItem(remarks, next))
		}
		if i == 0 && next > 0 {
			l.omit(step.before - remarks[next-1].Calls)
		}
		l.add(step.item(len(steps) - i))
	}
	for ; next < len(remarks); next++ {
		l.add(remarkItem(remarks, next))
	}
}

func (b *Brief) stepsOf(turn session.Turn) []step {
	var steps []step
	for i, call := range b.steps {
		if call.Turn != turn.Number || call.Planning {
			continue
		}
		before, last := b.calls-len(b.steps)+i, len(steps)-1
		followsWords := slices.ContainsFunc(b.remarks, func(remark session.Remark) bool { return remark.Calls == before })
		if last >= 0 && steps[last].Label == call.Label && steps[last].Failed == call.Failed && !followsWords {
			steps[last].Call = call
			steps[last].times++
		} else {
			steps = append(steps, step{call, before, 1})
		}
	}
	return steps
}

func (s step) item(fromEnd int) item {
	entry := item{rank: useful, label: "- Call", words: s.Label, short: 120, cut: onOneLine}
	if fromEnd <= 4 {
		entry.rank, entry.short = vital, 200
	}
	if s.times > 1 {
		entry.label += ", " + text.Count(s.times, "time")
	}
	if s.Failed {
		entry.label += ", failed"
	}
	if s.Failed && s.Line != "" {
		entry.words, entry.short = s.Label+" → "+s.Line, 2*entry.short
	}
	entry.label += ": "
	return entry
}

func remarkItem(remarks []session.Remark, at int) item {
	entry := item{rank: useful, label: agentSaid, words: remarks[at].Text, short: 300, long: 700, cut: prompt.Outline}
	fromEnd := len(remarks) - at
	switch {
	case fromEnd == 1:
		return lastWords(entry.words)
	case fromEnd <= 3 || at == 0:
		entry.rank = important
	}
	return entry
}

func lastWords(said string) item {
	return item{rank: essential, label: "- The agent's latest words: ", words: said, short: 500, long: 1500, cut: prompt.Outline}
}
