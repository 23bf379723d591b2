package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"coco/internal/history"
	"coco/internal/history/survey"
	"coco/internal/report"
	"coco/internal/review"
	"coco/internal/secret"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// sessionSteps is what the report and the review page take from the history.
type sessionSteps struct {
	project *history.Project
	// calls are the steps of each of the session's calls, and those that no agent made in between. Oldest first.
	calls [][]history.Listed
}

// findSessionSteps finds none for a transcript. A damaged history costs a warning, and the steps that it has lost.
func findSessionSteps(s *subject) sessionSteps {
	if s.isReplay() {
		return sessionSteps{}
	}
	var found sessionSteps
	place, err := s.archive().Find(s.ws)
	if err == nil {
		found.project, err = place.Project()
	}
	if err == nil {
		found.calls, err = found.project.Calls()
	}
	if err != nil && !errors.Is(err, history.ErrNone) {
		s.out.Warn(err)
	}
	slices.Reverse(found.calls)
	isOwn := func(call []history.Listed) bool {
		return call[0].By == history.ByAgent && call[0].Session == s.session.ID
	}
	first := slices.IndexFunc(found.calls, isOwn)
	if first < 0 {
		return sessionSteps{}
	}
	found.calls = slices.DeleteFunc(found.calls[first:], func(call []history.Listed) bool {
		return !isOwn(call) && (call[0].By == history.ByAgent || call[0].Time.After(s.session.LastActive))
	})
	return found
}

// changes lists the files that a call changed, by-products aside, as the project's home names them.
func (s sessionSteps) changes(call []history.Listed) (changes []survey.Change, moved []report.Move) {
	for _, step := range call {
		name := func(path snapshot.Path) string { return step.Place.NameFrom(s.project.Home, string(path)) }
		for _, change := range step.Files {
			if !change.Incidental {
				change.Path = snapshot.Path(name(change.Path))
				changes = append(changes, change)
			}
		}
		for _, move := range step.Moves {
			moved = append(moved, report.Move{From: name(move.From), To: name(move.To)})
		}
	}
	return changes, moved
}

// moves lists what the session's standing steps did to the names of files.
func (s sessionSteps) moves() (moves []report.Move) {
	// What a switch or a pull puts in place is not the session's work.
	isCheckout := func(step history.Listed) bool { return step.From.Commit != step.To.Commit && !step.Commits }
	for _, call := range s.calls {
		if call[0].By == history.ByAgent && call[0].UndoneBy == "" && !slices.ContainsFunc(call, isCheckout) {
			changes, moved := s.changes(call)
			moves = append(append(moves, moved...), movesIn(changes)...)
		}
	}
	return moves
}

// movesIn takes a file that went and one that came with the same content for a rename.
func movesIn(changes []survey.Change) (moves []report.Move) {
	gone := map[string]int{} // by content, the place of a deletion among the moves
	var added []survey.Change
	for _, change := range changes {
		path := string(change.Path)
		switch {
		case change.IsCreation():
			added = append(added, change)
		case change.IsDeletion():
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

// forReview gives each call the diff that `coco diff ID` prints. With an error, some have none.
func (s sessionSteps) forReview() ([]review.Placed, error) {
	const mostBytesRead = 32 << 20
	placed := make([]review.Placed, len(s.calls))
	var sets [][]history.Listed
	var shown []*review.Step
	// The newest go first, so that it is the oldest that find no room.
	for at, call := range slices.Backward(s.calls) {
		placed[at] = s.describe(call)
		changes, _ := s.changes(call)
		var size int64
		for _, change := range changes {
			if !change.IsIgnored() { // which is not read
				size += change.Before.Size + change.After.Size
			}
		}
		if size <= mostBytesRead {
			sets, shown = append(sets, call), append(shown, placed[at].Step)
			continue
		}
		for _, change := range changes {
			placed[at].Step.Withhold(review.File{Path: string(change.Path), Status: statusOf(change), Note: "is part of a step that is too large to show"})
		}
	}
	if len(sets) == 0 {
		return placed, nil
	}
	var diffs review.Diffs
	return placed, s.project.EachDiff(sets, nil, func(at int, diff history.Diff) {
		diffs.Add(shown[at], diff.Patch)
		s.addUnshown(shown[at], diff)
	})
}

// describe is a call without its diff.
func (s sessionSteps) describe(call []history.Listed) review.Placed {
	first := call[slices.IndexFunc(call, func(step history.Listed) bool { return step.Counts() })]
	shown := &review.Step{ID: first.ID, By: string(first.By), Summary: secret.Shown(first.DiscreetSummary()), UndoneBy: first.UndoneBy}
	remark := func(format string, args ...any) {
		shown.Remarks = append(shown.Remarks, text.Line(fmt.Sprintf(format, args...)))
	}
	for _, step := range call {
		shown.UndoneHunks = append(shown.UndoneHunks, step.UndoneHunks...)
		shown.Discards = shown.Discards || step.Discard != nil
		if step.Unseen != "" || len(step.Unlisted) > 0 {
			remark("coco could not see all that this call did.")
		}
		if len(step.Beyond) > 0 {
			remark("It destroys %s, which coco cannot bring back.", strings.Join(step.Beyond, " and "))
		}
	}
	changes, moved := s.changes(call)
	var unsure []string
	for _, change := range changes {
		if change.Doubt != "" {
			unsure = append(unsure, string(change.Path))
		}
	}
	if len(unsure) > 0 {
		remark("coco is not sure that this call changed %s. Undo leaves such a file unless you name it.", text.Paths(unsure, 3))
	}
	for _, move := range moved {
		shown.Omit(review.File{Path: move.To, From: move.From, Status: review.Renamed})
	}
	return review.Placed{Turn: first.Turn, Entry: review.Entry{Call: first.Call, Time: first.Time, Step: shown}}
}

func (s sessionSteps) addUnshown(step *review.Step, diff history.Diff) {
	if len(diff.Unshown) == 0 {
		return
	}
	statuses := map[string]review.Status{}
	changes, _ := s.changes(diff.Steps)
	for _, change := range changes {
		statuses[string(change.Path)] = statusOf(change)
	}
	for _, file := range diff.Unshown {
		reason, _, _ := strings.Cut(file.Reason, ";") // the rest is advice for the command line
		step.Withhold(review.File{Path: file.Path, Status: statuses[file.Path], Note: reason})
	}
}

func statusOf(change survey.Change) review.Status {
	switch {
	case change.IsCreation():
		return review.Added
	case change.IsDeletion():
		return review.Deleted
	default:
		return review.Edited
	}
}
