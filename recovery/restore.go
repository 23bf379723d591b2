package recovery

import (
	"fmt"
	"maps"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

// RestoreOptions say which snapshot to bring back.
type RestoreOptions struct {
	ID      string // "" for the latest checkpoint
	Session string // narrows "latest" to one session's
	Force   bool
	Include Include // for the snapshot taken first
}

// Restored is what a restore did.
type Restored struct {
	Rewritten
	Snapshot *Snapshot
	// Before holds the state that was replaced; nil if nothing differed.
	Before *Snapshot
	// Displaced is the folder to which files in the way were moved, or "".
	Displaced string
	// Unfinished names a merge or the like that was under way in the snapshot and no longer is.
	Unfinished string
	// UnderWay names one that is under way now and was not then.
	UnderWay string
}

// Restore snapshots the present state, then brings back a snapshot's files and
// staging. HEAD stays where it is.
func (s Site) Restore(options RestoreOptions) (*Restored, error) {
	snapshot, err := s.snapshotToRestore(options)
	if err != nil {
		return nil, err
	}
	target, err := s.load(snapshot)
	if err != nil {
		return nil, err
	}
	snapshot.Skipped = target.skipped
	restored := &Restored{Snapshot: snapshot}
	return restored, s.exclusively(func(folder *workspace.Folder) error {
		if err := s.restore(restored, target, options); err != nil {
			return err
		}
		return s.restoreNote(folder, snapshot)
	})
}

func (s Site) snapshotToRestore(options RestoreOptions) (*Snapshot, error) {
	if options.ID != "" {
		return s.findSnapshot(options.ID)
	}
	return s.latestCheckpoint(func(snapshot *Snapshot) bool { return options.Session == "" || snapshot.Session == options.Session })
}

func (s Site) restore(restored *Restored, target *picture, options RestoreOptions) error {
	id := restored.Snapshot.ID
	op := s.unfinished()
	resuming := op != nil && op.Restored == id
	present, err := s.capture(options.Include)
	if err != nil {
		return err
	}
	defer present.close()
	if present.head.Commit != target.head.Commit && !options.Force && !resuming {
		return fmt.Errorf("HEAD has moved since snapshot %s (from %s to %s), so restoring it would also reverse the commits between in your files; "+
			"go back to that commit, or pass --force", id, describeHead(target.head), describeHead(present.head))
	}
	plan, err := present.newPlan(present.workToReach(target), differences(present.index, target.index), target)
	if err != nil {
		return err
	}
	if len(plan.inTheWay) > 0 && !options.Force {
		return fmt.Errorf("restoring would overwrite what no snapshot holds (%s); move it away, or pass --force to have it moved aside", text.Paths(plan.inTheWay, 10))
	}
	if target.inProgress != present.inProgress {
		restored.Unfinished, restored.UnderWay = target.inProgress, present.inProgress
	}
	if plan.isEmpty() && !resuming {
		return nil
	}
	if err := plan.checkReady(s.git()); err != nil {
		return err
	}
	for name := range plan.work { // so that undo puts back even those of unchanged files
		if info := s.lstat(name); info != nil && info.Mode().IsRegular() {
			present.permissions[name] = info.Mode().Perm()
		}
	}
	if restored.Before, err = present.save(beforeRestore, "before restoring "+id); err != nil {
		return err
	}
	if !resuming { // otherwise undo still goes back to before the first attempt
		op = &operation{Before: restored.Before.ID, Head: present.head.Commit, Restored: id}
	}
	op.Undoing = false
	op.Work, op.Index, op.Displaced = quoteKeys(op.Work, plan.work), quoteKeys(op.Index, plan.index), append(op.Displaced, quoteAll(plan.inTheWay)...)
	if err := s.record(op); err != nil {
		return err
	}
	for _, name := range plan.inTheWay {
		restored.Displaced = displacedDir(op)
		if err := moveFile(s.Workspace.Abs(name), s.Workspace.Abs(restored.Displaced+"/"+name)); err != nil {
			return s.halfway(err)
		}
	}
	if restored.Rewritten, err = present.carryOut(plan); err != nil {
		return s.halfway(err)
	}
	op.Done = true
	return s.record(op)
}

// workToReach returns the files to write and delete in order to match a picture.
// What install wrote stays, or restoring an older snapshot would uninstall coco.
func (c *capture) workToReach(target *picture) map[string]git.Entry {
	work, asInstalled := differences(c.work, target.work), c.site.Workspace.AsInstalled()
	maps.DeleteFunc(work, func(path string, wanted git.Entry) bool { return wanted.Mode == "" && asInstalled(path) })
	for path := range target.permissions {
		if c.differsInPermissions(target, path) {
			work[path] = target.work[path]
		}
	}
	return work
}

// differsInPermissions reports whether a file is as in a picture but for its permissions.
func (c *capture) differsInPermissions(target *picture, path string) bool {
	bits, known := target.permissions[path]
	if !known || c.work[path].Mode == "" || c.work[path] != target.work[path] {
		return false
	}
	info := c.site.lstat(path)
	return info != nil && info.Mode().IsRegular() && info.Mode().Perm() != bits
}

func (s Site) halfway(err error) error { return fmt.Errorf("%w\n%s", err, s.Interrupted()) }

func describeHead(head git.Head) string { return head.Describe() }

// displacedDir is the work-tree folder that keeps an operation's displaced files.
func displacedDir(op *operation) string {
	return workspace.FolderName + "/" + workspace.DisplacedDir + "/" + op.Before
}
