package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"coco/internal/history/survey"
	"coco/internal/shell"
)

// ConflictError is an undo that later edits stand in the way of.
type ConflictError struct {
	Step  string
	Names []string
	// InTheWay are the later steps that would have to go too, newest first. Command takes them along, and is "" if nothing would.
	InTheWay []Listed
	Command  string

	place   *History
	changes []survey.Change
}

func (e ConflictError) Error() string {
	const mostListed = 10
	var message strings.Builder
	fmt.Fprintf(&message, "later edits to %s conflict with step %s, so nothing was changed.", DescribeNames(e.Names, mostListed), e.Step)
	if len(e.InTheWay) > 0 {
		message.WriteString(" In the way:")
	}
	for _, step := range e.InTheWay[:min(len(e.InTheWay), mostListed)] {
		fmt.Fprintf(&message, "\n  %s  %s", step.ID, step.Title(60))
	}
	if more := len(e.InTheWay) - mostListed; more > 0 {
		fmt.Fprintf(&message, "\n  and %d more", more)
	}
	if e.Command != "" {
		message.WriteString("\nTo undo all of these together:\n  " + e.Command)
	}
	fmt.Fprintf(&message, "\n`coco undo -p %s` picks from the step's hunks, and `coco restore --before %[1]s PATH` replaces a file with what it was", e.Step)
	return message.String()
}

// explain finds the steps that are in the way of an undo. Those may have others in their own way,
// so it tries the undo with them until it would work.
func (p *Project) explain(conflict ConflictError, wanted Selection, anchor Listed, steps []Listed) ConflictError {
	const mostRounds = 30
	next := conflict
	if !wanted.IsSet() {
		wanted.ID = anchor.ID
	}
	if wanted.Turn { // or it would take the whole turn of each step that is added
		wanted.Turn, wanted.Also = false, nil
		for _, step := range slices.Backward(steps) {
			if !step.Is(anchor) && step.UndoneBy == "" && step.Counts() {
				wanted.Also = append(wanted.Also, step.ID)
			}
		}
	}
	for range mostRounds {
		found := next.laterSteps(steps)
		if len(found) == 0 {
			break
		}
		conflict.InTheWay = append(conflict.InTheWay, found...)
		for _, step := range found {
			wanted.Also = append(wanted.Also, step.ID)
		}
		var err error
		if _, steps, err = p.pickAll(wanted); err == nil {
			_, _, err = p.reverseAll(steps, anchor, wanted, true)
		}
		if errors.As(err, &next) {
			continue
		}
		if err == nil {
			conflict.Command = p.commandFor(wanted, anchor)
		}
		break
	}
	slices.SortFunc(conflict.InTheWay, newestFirst)
	return conflict
}

// laterSteps replays what came after the step on its files as they were before it, as a rebase would. What does not apply is in the way.
func (e ConflictError) laterSteps(selected []Listed) (inTheWay []Listed) {
	_, number, _ := splitID(e.Step)
	var later []Listed
	for step, err := range e.place.listed(number + 1) {
		if err == nil && !step.Planned && !step.isCancelledAfter(number) {
			later = append(later, step)
		}
	}
	files := versions{}
	for _, change := range e.changes {
		files[string(change.Path)] = change.Before
	}
	for _, step := range slices.Backward(later) {
		if slices.ContainsFunc(selected, step.Is) {
			continue
		}
		if !step.Place.replayOn(files, step.Step) {
			inTheWay = append(inTheWay, step)
		}
	}
	return inTheWay
}

// isCancelledAfter is true of a step and of its undo, if both came after the step with some number.
func (l Listed) isCancelledAfter(number int) bool {
	isEarlier := func(id string) bool {
		_, undone, _ := splitID(id)
		return undone <= number
	}
	return l.UndoneBy != "" || (len(l.Undoes) > 0 && !slices.ContainsFunc(l.Undoes, isEarlier))
}

// replayOn applies a step to some files, unless it conflicts in any of them.
func (h *History) replayOn(files versions, step *Step) (isClean bool) {
	replayed := versions{}
	for _, change := range step.Files {
		name := string(change.Path)
		version, isWanted := files[name]
		if !isWanted {
			continue
		}
		change.Before, change.After = change.After, change.Before
		if replayed[name], isClean, _ = h.reverseFile(version, change); !isClean {
			return false
		}
	}
	maps.Copy(files, replayed)
	return true
}

// commandFor spells out an undo, so that it does the same from any folder.
func (p *Project) commandFor(wanted Selection, anchor Listed) string {
	words := []string{wanted.command(anchor)}
	if wanted.Unsure {
		words = append(words, "--unsure")
	}
	for _, name := range wanted.Paths {
		words = append(words, shell.Quote(p.Home.typedPath(name)))
	}
	return strings.Join(words, " ")
}
