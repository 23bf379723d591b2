package app

import (
	"errors"
	"slices"

	"coco/internal/history"
	"coco/internal/history/survey"
	"coco/internal/report"
	"coco/internal/review"
	"coco/internal/secret"
	"coco/internal/shell"
)

// sessionSteps is what the report and the review page take from the history.
type sessionSteps struct {
	project *history.Project
	// steps are the session's, and those that no agent made in between. Oldest first.
	steps []history.Listed
}

// findSessionSteps finds none for a transcript. A damaged history costs a warning, and the steps that it has lost.
func findSessionSteps(s *subject) sessionSteps {
	if s.isReplay() {
		return sessionSteps{}
	}
	var found *history.Project
	place, err := s.archive().Find(s.ws)
	if err == nil {
		found, err = place.Project()
	}
	var steps []history.Listed
	if err == nil {
		steps, err = found.Steps(history.Selection{}, 0)
	}
	if err != nil && !errors.Is(err, history.ErrNone) {
		s.out.Warn(err)
	}
	slices.Reverse(steps)
	isOwn := func(step history.Listed) bool { return step.By == history.ByAgent && step.Session == s.session.ID }
	first := slices.IndexFunc(steps, isOwn)
	if first < 0 {
		return sessionSteps{}
	}
	steps = slices.DeleteFunc(steps[first:], func(step history.Listed) bool {
		return !isOwn(step) && (step.By == history.ByAgent || step.Time.After(s.session.LastActive))
	})
	return sessionSteps{found, steps}
}

// moves lists what the session's standing steps did to the names of files.
func (s sessionSteps) moves() (moves []report.Move) {
	for _, step := range s.steps {
		// What a switch or a pull puts in place is not the session's work.
		if step.By == history.ByAgent && step.UndoneBy == "" && !isCheckout(step) {
			moves = append(moves, movesIn(step)...)
		}
	}
	return moves
}

func isCheckout(step history.Listed) bool {
	return step.From.Commit != step.To.Commit && !shell.Parse(step.Summary).Commits
}

// movesIn takes a file that went and one that came with the same content for a rename.
func movesIn(step history.Listed) (moves []report.Move) {
	counted := step.Paths()
	gone := map[string]int{} // by content, the place of a deletion among the moves
	var added []survey.Change
	for _, change := range step.Files {
		path := string(change.Path)
		_, counts := slices.BinarySearch(counted, path)
		switch {
		case !counts:
		case !change.Before.Exists():
			added = append(added, change)
		case !change.After.Exists():
			gone[change.Before.ID] = len(moves)
			moves = append(moves, report.Move{From: path})
		default:
			moves = append(moves, report.Move{From: path, To: path})
		}
	}
	for _, change := range added {
		if at, isRename := gone[change.After.ID]; isRename && change.After.ID != "" {
			moves[at].To = string(change.Path)
			delete(gone, change.After.ID)
		} else {
			moves = append(moves, report.Move{To: string(change.Path)})
		}
	}
	return moves
}

// forReview gives each step the diff that `coco diff ID` prints.
func (s sessionSteps) forReview() ([]review.Placed, error) {
	placed := make([]review.Placed, len(s.steps))
	var diffs review.Diffs
	// The newest go first, so that it is the oldest that find no room.
	for at, listed := range slices.Backward(s.steps) {
		step := &review.Step{ID: listed.ID, By: string(listed.By), Summary: secret.Shown(listed.Summary), Discards: listed.Discard != nil, UndoneBy: listed.UndoneBy}
		placed[at] = review.Placed{Turn: listed.Turn, Entry: review.Entry{Call: listed.Call, Time: listed.Time, Step: step}}
		diff, err := s.project.Diff(history.Selection{ID: listed.ID})
		if err != nil {
			return nil, err
		}
		diffs.Add(step, diff.Patch)
		for _, file := range diff.Unshown {
			step.Withhold(file.Path, review.Edited)
		}
	}
	return placed, nil
}
