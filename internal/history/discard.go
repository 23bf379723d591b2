package history

import (
	"cmp"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
)

// Discard is work that a step destroyed, and that nothing but the history holds.
type Discard struct {
	// Files can be brought back by undoing the step named in Undo, and NotHeld cannot.
	// That is an earlier step for a dropped stash: the one that made it.
	Files   []snapshot.Path `json:"files,omitempty"`
	Undo    string          `json:"undo,omitempty"`
	NotHeld []snapshot.Path `json:"not_held,omitempty"`
	// Bytes is the size of Files, and Unsure is set if undo leaves some of them unless it is told to.
	Bytes  int64 `json:"bytes,omitempty"`
	Unsure bool  `json:"unsure,omitempty"`
	// Commits are those that it left unreachable, newest first.
	Commits []Commit `json:"commits,omitempty"`
	// Pushes are the remote branches from which it took commits.
	Pushes []ForcedPush `json:"pushes,omitempty"`
}

func (d *Discard) isEmpty() bool {
	return len(d.Files)+len(d.NotHeld)+len(d.Commits)+len(d.Pushes) == 0
}

func (d *Discard) names(file snapshot.Path) bool {
	return d != nil && (slices.Contains(d.Files, file) || slices.Contains(d.NotHeld, file))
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
// (discard_held.go), or was the agent's to remove (discard_own.go), which the last
// copy of other work is not (discard_backups.go). Commits, branches and stashes
// that were dropped are judged apart (discard_commits.go).
type inquiry struct {
	*History
	step *Step
	call *call
	// last is the look before the step.
	last    *survey.Tree
	backups func() backups
}

// inquire returns nil if the step discarded nothing.
func (h *History) inquire(step *Step, last *survey.Tree) (*Discard, error) {
	q := &inquiry{History: h, step: step, call: cmp.Or(step.call, new(call)), last: last} // an edit tool has no call
	q.backups = h.backupsOf(step.Session)
	discard := new(Discard)
	for _, find := range []func(*Discard) error{q.findLostFiles, q.findLostCommits, q.findDroppedStashes, q.findDroppedBranches, q.findForcedPushes} {
		if err := find(discard); err != nil {
			return nil, err
		}
	}
	mayHaveLostMore := q.call.isKnownToDestroy() && slices.ContainsFunc(Strings(step.Unlisted), isLasting)
	if discard.isEmpty() && !mayHaveLostMore && !q.hasLostCommitsWithRepository() {
		return nil, nil
	}
	if len(discard.Files)+len(discard.Commits) > 0 || q.canGiveRepositoryBack(step) {
		discard.Undo = cmp.Or(discard.Undo, step.ID)
	}
	slices.SortFunc(discard.Files, dotfilesLast)
	discard.Files = slices.Compact(discard.Files)
	return discard, nil
}

func (q *inquiry) pathOf(name snapshot.Path) string { return q.names.path(name) }

// writes reports whether the command spells out a file as one that it writes.
func (q *inquiry) writes(name snapshot.Path) bool {
	return slices.ContainsFunc(q.call.targetsOver(q.pathOf(name)), func(t target) bool { return t.Use == shell.Written && !t.Sweeps })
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
		case !q.blobs.Has(file.Before.ID) && file.fate != unstaged:
			discard.NotHeld = append(discard.NotHeld, file.Path)
		default:
			discard.Files = append(discard.Files, file.Path)
			discard.Bytes += file.Before.Size
			discard.Unsure = discard.Unsure || file.Doubt != ""
		}
	}
	return nil
}
