package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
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
// If any file is in Failed, the undo counts as interrupted and can be run again.
func (s Site) Undo() (*Undone, error) {
	if op, err := s.lastOperation(); op == nil {
		return nil, cmp.Or(err, errNothingToUndo)
	}
	undone := new(Undone)
	return undone, s.exclusively(func(*workspace.Folder) error { return s.undo(undone, false) })
}

// PreviewUndo works out what Undo would do, and changes nothing.
func (s Site) PreviewUndo() (*Undone, error) {
	undone := new(Undone)
	return undone, s.undo(undone, true)
}

var errNothingToUndo = errors.New("there is nothing to undo: coco has no commit or restore on record here; `coco recover list` shows the snapshots")

func (s Site) undo(undone *Undone, dryRun bool) error {
	op, err := s.lastOperation()
	if op == nil {
		return cmp.Or(err, errNothingToUndo)
	}
	saved, err := s.findSnapshot(op.Before)
	if err != nil {
		return err
	}
	present, err := s.captureToRewrite(nil, dryRun)
	if err != nil {
		return err
	}
	defer present.close()
	if op.Restored == "" && op.Commit == "" {
		op.Commit = s.commitOf(op, present.Head)
	}
	// The operation wrote these, so they may be saved even if git now ignores them.
	mayHold := func(path string) bool {
		_, touched := op.Work[quotedPath{path}]
		return touched
	}
	plan, err := present.planUndo(op, saved, mayHold)
	if err != nil {
		return fmt.Errorf("%w, so nothing was undone; `coco recover restore --force %s` brings back the earlier files regardless", err, op.Before)
	}
	undone.Commit, undone.Restored = op.Commit, op.Restored
	if dryRun {
		undone.Rewritten = plan.preview()
		return nil
	}
	if err := present.secure(plan, mayHold); err != nil {
		return err
	}
	if undone.Before, err = present.save(beforeUndo, ""); err != nil {
		return err
	}
	// Until it is finished, the operation is as good as interrupted.
	op.Done, op.Undoing = false, true
	if err := s.record(op); err != nil {
		return err
	}
	if op.Commit != "" && present.Head.Commit == op.Commit {
		if err := s.git().MoveHead(op.Commit, saved.Head, "coco recover undo"); err != nil {
			return s.halfway(err)
		}
	}
	if undone.Rewritten, err = present.carryOut(plan); err != nil {
		return s.halfway(err)
	}
	if len(undone.Failed) > 0 {
		return nil
	}
	if err := s.putBackDisplaced(op); err != nil {
		return s.halfway(fmt.Errorf("cannot move back what is in %s: %w", displacedDir(op), err))
	}
	return s.record(nil)
}

func (c *capture) planUndo(op *operation, saved *Snapshot, mayHold func(string) bool) (*plan, error) {
	before, err := c.site.load(saved)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(c.checkHeadForUndo(op, before.head), c.upgrade(op)); err != nil {
		return nil, err
	}
	then := before.files()
	for _, name := range op.Displaced {
		if c.site.lstat(displacedDir(op)+"/"+name.path) != nil {
			delete(then, name.path) // the file itself comes back, not git's older copy
		} else if op.Undoing {
			delete(op.Work, name) // it is back already
		}
	}
	touched := pathsIn(op.Work)
	source, err := c.site.contentOf(saved, before, then, touched, c.Reading, c.scratch)
	if err != nil {
		return nil, err
	}
	if err := c.Read(slices.DeleteFunc(slices.Clone(touched), c.hasBytes), nil); err != nil {
		return nil, err
	}
	wanted, laterWork := c.reverseFiles(op, then)
	p, err := c.planEdits(wanted, mayHold)
	if err != nil {
		return nil, err
	}
	index, laterStaging := reverseStaging(op, before.index(), c.wholeIndex())
	p.index, p.source = index, source
	if later := distinct(slices.Concat(laterWork, laterStaging, p.inTheWay)); len(later) > 0 {
		return nil, fmt.Errorf("later work is in the way (%s)", text.Paths(later, 10))
	}
	return p, nil
}

// reverseFiles returns what to put back, and the paths that have been changed again since.
func (c *capture) reverseFiles(op *operation, before map[string]snapshot.File) (wanted map[string]snapshot.File, later []string) {
	wanted = map[string]snapshot.File{}
	for name, left := range op.Work {
		then := before[name.path]
		if then.Mode == git.Submodule {
			then = snapshot.File{}
		}
		now, isRead := c.Files[name.path]
		// A kill between two steps leaves a replaced file absent.
		if isRead && (now.Entry == left || now.Entry == then.Entry || (!op.Done && !now.Exists())) {
			wanted[name.path] = then
		} else {
			later = append(later, name.path)
		}
	}
	return wanted, later
}

// reverseStaging does the same for the index.
func reverseStaging(op *operation, before, present map[string]snapshot.Staging) (changes map[string]snapshot.Staging, later []string) {
	changes = map[string]snapshot.Staging{}
	for name, left := range op.Index {
		then, now := before[name.path], present[name.path]
		setSince := snapshot.Staging{AssumeUnchanged: now.AssumeUnchanged && !left.AssumeUnchanged, SkipWorktree: now.SkipWorktree && !left.SkipWorktree}
		wanted := withFlagsOf(then, setSince)
		switch {
		case now == wanted:
		case now.Unflagged() == left.Unflagged(), !op.Done && (now == snapshot.Staging{} || now.Unflagged() == then.Unflagged()):
			changes[name.path] = wanted
		case now.Unflagged() != then.Unflagged():
			later = append(later, name.path)
		}
	}
	return changes, later
}

// upgrade corrects a restore on record in version 1, which names a filtered
// file by what the filter made of it.
func (c *capture) upgrade(op *operation) error {
	if op.Version > 1 || op.Restored == "" || len(c.Conventions.Filters) == 0 {
		return nil
	}
	restored, err := c.site.findSnapshot(op.Restored)
	if err != nil {
		return nil // such files then count as later work
	}
	files, err := c.Smudge(restored.Commit, pathsIn(op.Work), c.scratch, nil)
	for path, file := range files {
		op.Work[quotedPath{path}] = file.Entry
	}
	return err
}

func (c *capture) checkHeadForUndo(op *operation, before git.Head) error {
	if c.Head == before || (op.Commit == "" && c.Head.Commit == before.Commit) {
		return nil
	}
	if op.Commit == "" || c.Head != (git.Head{Branch: before.Branch, Commit: op.Commit}) {
		return fmt.Errorf("HEAD has since moved to %s", c.Head.Describe())
	}
	if c.InProgress != "" {
		return fmt.Errorf("a %s is under way", c.InProgress)
	}
	remote, err := c.site.git().PushedTo(op.Commit)
	if remote != "" {
		return fmt.Errorf("the commit has been pushed to %s", remote)
	}
	return err
}

func (s Site) putBackDisplaced(op *operation) error {
	var failures []error
	for _, name := range op.Displaced {
		kept := displacedDir(op) + "/" + name.path
		if s.lstat(kept) != nil {
			failures = append(failures, moveFile(s.Workspace.Abs(kept), s.Workspace.Abs(name.path)))
		}
	}
	return errors.Join(failures...)
}
