package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Undone is what an undo did.
type Undone struct {
	Rewritten
	Commit   string // the commit taken off the branch, if that is what was undone
	Restored string // the snapshot whose restore was undone, otherwise
	// Before holds the state just before the undo.
	Before *Snapshot
}

// Undo reverses the last commit or restore. It changes only the paths that the
// operation changed, and refuses if later work has changed one of them again.
func (s Site) Undo() (*Undone, error) {
	if op, err := s.lastOperation(); op == nil {
		return nil, cmp.Or(err, errNothingToUndo)
	}
	undone := new(Undone)
	return undone, s.exclusively(func(*workspace.Folder) error { return s.undo(undone) })
}

var errNothingToUndo = errors.New("there is nothing to undo: coco has no commit or restore on record here; `coco recover list` shows the snapshots")

func (s Site) undo(undone *Undone) error {
	op, err := s.lastOperation()
	if op == nil {
		return cmp.Or(err, errNothingToUndo)
	}
	snapshot, err := s.findSnapshot(op.Before)
	if err != nil {
		return err
	}
	before, err := s.load(snapshot)
	if err != nil {
		return err
	}
	var touched Include // the operation wrote these, so the guard has passed them once
	for name := range op.Work {
		touched = append(touched, name.path)
	}
	for name := range op.Index {
		touched = append(touched, name.path)
	}
	present, err := s.capture(touched)
	if err != nil {
		return err
	}
	defer present.close()
	if op.Restored == "" && op.Commit == "" {
		op.Commit = s.commitOf(op, present.head)
	}
	plan, err := present.planUndo(op, before)
	if err != nil {
		return fmt.Errorf("%w, so nothing was undone; `coco recover restore --force %s` brings back the earlier files regardless", err, op.Before)
	}
	if err := plan.checkReady(s.git()); err != nil {
		return err
	}
	if undone.Before, err = present.save(beforeUndo, ""); err != nil {
		return err
	}
	undone.Commit, undone.Restored = op.Commit, op.Restored
	// Until it is finished, the operation is as good as interrupted.
	op.Done, op.Undoing = false, true
	if err := s.record(op); err != nil {
		return err
	}
	if op.Commit != "" && present.head.Commit == op.Commit {
		if err := s.git().MoveHead(op.Commit, before.head.Commit, "coco recover undo"); err != nil {
			return s.halfway(err)
		}
	}
	if undone.Rewritten, err = present.carryOut(plan); err != nil {
		return s.halfway(err)
	}
	if err := s.putBackDisplaced(op); err != nil {
		return s.halfway(fmt.Errorf("cannot move back what is in %s: %w", displacedDir(op), err))
	}
	return s.record(nil)
}

func (c *capture) planUndo(op *operation, before *picture) (*plan, error) {
	if err := c.checkHeadForUndo(op, before.head); err != nil {
		return nil, err
	}
	for _, name := range op.Displaced {
		if c.site.lstat(displacedDir(op)+"/"+name.path) != nil {
			delete(before.work, name.path) // the file itself comes back, not git's older copy
		} else if op.Undoing {
			delete(op.Work, name) // it is back already
		}
	}
	work, laterWork := reversal(op.Work, before.work, c.work)
	index, laterStaging := reversal(op.Index, before.index, c.index)
	if !op.Done { // a kill between two steps leaves an intent to add, or a replaced file, absent
		laterStaging = retry(laterStaging, index, before.index, c.index)
		laterWork = retry(laterWork, work, before.work, c.work)
	}
	for name := range op.Work {
		if c.differsInPermissions(before, name.path) {
			work[name.path] = before.work[name.path]
		}
	}
	plan, err := c.newPlan(work, index, &picture{permissions: before.permissions})
	if err != nil {
		return nil, err
	}
	plan.exact = true
	if later := slices.Compact(slices.Sorted(slices.Values(slices.Concat(laterWork, laterStaging, plan.inTheWay)))); len(later) > 0 {
		return nil, fmt.Errorf("later work is in the way (%s)", text.Paths(later, 10))
	}
	return plan, nil
}

func (c *capture) checkHeadForUndo(op *operation, before git.Head) error {
	if c.head == before || (op.Commit == "" && c.head.Commit == before.Commit) {
		return nil
	}
	if op.Commit == "" || c.head != (git.Head{Branch: before.Branch, Commit: op.Commit}) {
		return fmt.Errorf("HEAD has since moved to %s", describeHead(c.head))
	}
	if c.inProgress != "" {
		return fmt.Errorf("a %s is under way", c.inProgress)
	}
	remote, err := c.repo.PushedTo(op.Commit)
	if remote != "" {
		return fmt.Errorf("the commit has been pushed to %s", remote)
	}
	return err
}

// reversal returns what to put back, and the paths that have been changed again since.
func reversal[V comparable](left map[quotedPath]V, before, present map[string]V) (changes map[string]V, later []string) {
	changes = map[string]V{}
	for name, value := range left {
		switch present[name.path] {
		case before[name.path]:
		case value:
			changes[name.path] = before[name.path]
		default:
			later = append(later, name.path)
		}
	}
	return changes, later
}

// retry moves the paths that are now absent from later into changes.
func retry[V any](later []string, changes, before, present map[string]V) []string {
	return slices.DeleteFunc(later, func(path string) bool {
		_, exists := present[path]
		if !exists {
			changes[path] = before[path]
		}
		return !exists
	})
}

func (s Site) putBackDisplaced(op *operation) error {
	var failures []error
	for _, name := range op.Displaced {
		if kept := displacedDir(op) + "/" + name.path; s.lstat(kept) != nil {
			failures = append(failures, moveFile(s.Workspace.Abs(kept), s.Workspace.Abs(name.path)))
		}
	}
	return errors.Join(failures...)
}
