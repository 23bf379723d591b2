package history

import (
	"cmp"
	"slices"

	"coco/internal/snapshot"
)

// Discard is uncommitted work that a step destroyed, and that nothing but the history holds.
type Discard struct {
	// Files can be brought back by undoing the step named in Undo, and NotHeld cannot.
	Files   []snapshot.Path `json:"files,omitempty"`
	Undo    string          `json:"undo,omitempty"`
	NotHeld []snapshot.Path `json:"not_held,omitempty"`
	// Commits are those that it left unreachable, newest first.
	Commits []Commit `json:"commits,omitempty"`
}

// Commit names a commit or a stash.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

const (
	// Past so many files a step is a wipe whatever they held, and only ids are compared.
	maxCompared = 300
	// With mostKept of a text found elsewhere it has been moved, and with under halfKept it is gone.
	mostKept, halfKept = 0.8, 0.5
)

// inquiry decides whether one step of an agent's discarded work. It looks at what
// happened to the files, and takes only hints from the command.
//
// A suspect is uncommitted content that the step deleted, reverted or overwrote
// (discard_fate.go). It is cleared if it is in another file, a commit or a stash
// (discard_held.go), or was the agent's to remove (discard_own.go). Commits,
// branches and stashes that were dropped are judged apart (discard_commits.go).
type inquiry struct {
	*History
	step *Step
	call *call
}

// inquire returns nil if the step discarded nothing.
func (h *History) inquire(step *Step) (*Discard, error) {
	q := &inquiry{History: h, step: step, call: cmp.Or(step.call, new(call))} // an edit tool has no call
	discard := new(Discard)
	for _, find := range []func(*Discard) error{q.findLostFiles, q.findLostCommits, q.findDroppedStashes, q.findDroppedBranches} {
		if err := find(discard); err != nil {
			return nil, err
		}
	}
	if len(discard.Files)+len(discard.NotHeld)+len(discard.Commits) == 0 && !step.DeletedRepository {
		return nil, nil
	}
	if len(discard.Files) > 0 {
		discard.Undo = cmp.Or(discard.Undo, step.ID)
	}
	slices.SortFunc(discard.Files, dotfilesLast)
	discard.Files = slices.Compact(discard.Files)
	return discard, nil
}

// dotfilesLast puts the work first, as a notice has room for only a few names.
func dotfilesLast(a, b snapshot.Path) int {
	switch {
	case (a[0] == '.') == (b[0] == '.'):
		return cmp.Compare(a, b)
	case a[0] == '.':
		return 1
	default:
		return -1
	}
}

func (q *inquiry) findLostFiles(discard *Discard) error {
	suspects, err := q.suspects()
	if err != nil || len(suspects) == 0 {
		return err
	}
	suspects = q.dropMoved(suspects)
	q.traceOrigins(suspects)
	q.markTidied(suspects)
	isLoss := func(file suspect) bool { return !file.tidied }
	if !slices.ContainsFunc(suspects, isLoss) {
		return nil // without starting git
	}
	suspects, err = q.dropCommitted(suspects)
	if err != nil || !slices.ContainsFunc(suspects, isLoss) {
		return err
	}
	for _, file := range suspects {
		switch {
		case file.tidied && (file.fate != deleted || !file.authored): // beside a real loss, the agent's own new files are named too
		case file.Before.LeftOut != "":
			discard.NotHeld = append(discard.NotHeld, file.Path)
		default:
			discard.Files = append(discard.Files, file.Path)
		}
	}
	return nil
}
