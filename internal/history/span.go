package history

import (
	"fmt"
	"slices"
	"strings"

	"coco/internal/workspace"
)

// Span is A..B: the steps after one, up to and with another. An empty end is the history's own.
type Span struct{ From, To string }

// SpanIn reads a word that has an id on either side of two dots, unless it names a file.
func SpanIn(word string) (span Span, isSpan bool) {
	from, to, hasDots := strings.Cut(word, "..")
	span = Span{from, strings.TrimPrefix(to, ".")} // git also takes three
	return span, hasDots && (IsID(span.From) || IsID(span.To)) && !workspace.Exists(word)
}

// Within lists the steps of a span, whoever made them, newest first.
func (p *Project) Within(span Span) (steps []Listed, err error) {
	var ends [2]Listed
	for at, id := range [...]string{span.From, span.To} {
		if id == "" {
			continue
		}
		if ends[at], err = p.Step(id); err != nil {
			return nil, err
		}
		if group := p.groupOf(ends[at]); len(group) > 0 {
			ends[at] = group[0] // an id stands for its whole call
		}
	}
	from, to := ends[0], ends[1]
	if from.Step != nil && to.Step != nil && newestFirst(from, to) < 0 {
		return nil, fmt.Errorf("step %s came after %s; the earlier one goes first, as in `coco diff %[2]s..%[1]s`", span.From, span.To)
	}
	for step, err := range p.All() {
		if err != nil {
			return nil, err
		}
		if from.Step != nil && newestFirst(step, from) >= 0 {
			break
		}
		if to.Step == nil || newestFirst(step, to) >= 0 {
			steps = append(steps, step)
		}
	}
	return steps, checkUnbroken(steps, from)
}

// checkUnbroken refuses steps that leave out some of what changed among them.
func checkUnbroken(steps []Listed, from Listed) error {
	if from.Step == nil || from.number() >= from.Place.state.Unbroken {
		return nil
	}
	first := from.Place.state.idOf(from.Place.state.Unbroken)
	if slices.ContainsFunc(steps, func(step Listed) bool { return step.ID == first }) {
		return fmt.Errorf("the history has a gap before step %s, from when it was switched off or damaged; pick two steps on one side of it", first)
	}
	return nil
}

// InTurn returns the id of a step in one of a session's turns.
func (p *Project) InTurn(sessionID string, turn int) (string, error) {
	var turns []string
	for step, err := range p.All() {
		switch {
		case err != nil:
			return "", err
		case step.By != ByAgent, !step.Counts(), sessionID != "" && step.Session != sessionID:
		case step.Turn == turn:
			return step.ID, nil
		default:
			turns = append(turns, fmt.Sprint(step.Turn))
		}
	}
	if turns = slices.Compact(turns); len(turns) == 0 {
		return "", fmt.Errorf("that session has changed no files, in turn %d or any other; --session picks another", turn)
	}
	turns = turns[:min(len(turns), 10)]
	slices.Reverse(turns)
	return "", fmt.Errorf("the session changed no files in turn %d; the latest turns in which it did are %s", turn, strings.Join(turns, ", "))
}
