package recovery

import (
	"fmt"
	"os"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// RestoreOptions say which snapshot to bring back.
type RestoreOptions struct {
	ID      string // "" for the latest checkpoint
	Session string // narrows "latest" to one session's
	Force   bool
	Include Include // for the snapshot taken first
	// OnlyLost brings back the files that are gone, and leaves all others as they are.
	OnlyLost bool
	DryRun   bool
}

// Restored is what a restore did.
type Restored struct {
	Rewritten
	Snapshot *Snapshot
	// Before holds the state that was replaced; nil if nothing was.
	Before *Snapshot
	// Displaced is the folder to which files in the way were moved, or "".
	Displaced string
	// InTheWay names those files.
	InTheWay []string
	// Theirs are files that were left as they are, because they hold the work of another live session.
	Theirs []Skipped
	// Unfinished names a merge or the like that was under way in the snapshot and no longer is.
	Unfinished string
	// UnderWay names one that is under way now and was not then.
	UnderWay string
}

// Restore snapshots the present state, then brings back a snapshot's files and
// staging. HEAD stays where it is. A file that cannot be brought back is no
// error: it is named in Failed.
func (s Site) Restore(options RestoreOptions) (*Restored, error) {
	saved, err := s.snapshotToRestore(options)
	if err != nil {
		return nil, err
	}
	target, err := s.load(saved)
	if err != nil {
		return nil, err
	}
	saved.Skipped = target.skipped
	restored := &Restored{Snapshot: saved}
	if options.DryRun {
		return restored, s.restore(restored, target, options)
	}
	return restored, s.exclusively(func(folder *workspace.Folder) error {
		if err := s.restore(restored, target, options); err != nil {
			return err
		}
		return s.restoreNote(folder, saved)
	})
}

func (s Site) snapshotToRestore(options RestoreOptions) (*Snapshot, error) {
	if options.ID != "" {
		return s.findSnapshot(options.ID)
	}
	return s.latestCheckpoint(func(saved *Snapshot) bool { return options.Session == "" || saved.Session == options.Session })
}

// captureToRewrite reads the work tree. For a dry run it writes nothing in the repository.
func (s Site) captureToRewrite(include Include, dryRun bool) (*capture, error) {
	tree, err := s.lookToCapture()
	if err != nil {
		return nil, err
	}
	if !dryRun {
		return tree.capture(include)
	}
	c, err := tree.inspect(include)
	if err == nil {
		c.scratch, err = os.MkdirTemp("", "coco-")
	}
	return c, err
}

func (s Site) restore(restored *Restored, target *state, options RestoreOptions) error {
	id := restored.Snapshot.ID
	op := s.unfinished()
	resuming := op != nil && op.Restored == id
	present, err := s.captureToRewrite(options.Include, options.DryRun)
	if err != nil {
		return err
	}
	defer present.close()
	if present.Head.Commit != target.head.Commit && !options.Force && !options.OnlyLost && !resuming {
		return fmt.Errorf("HEAD has moved since snapshot %s (from %s to %s), so restoring it would also reverse the commits between in your files; "+
			"go back to that commit, pass --lost for only the files that are gone, or pass --force", id, target.head.Describe(), present.Head.Describe())
	}
	mayHold := present.mayHold()
	plan, err := present.planRestore(restored.Snapshot, target, mayHold, options)
	if err != nil {
		return err
	}
	if len(plan.inTheWay) > 0 && !options.Force {
		return fmt.Errorf("restoring would overwrite what no snapshot holds (%s); move it away, or pass --force to have it moved aside", text.Paths(plan.inTheWay, 10))
	}
	if target.inProgress != present.InProgress {
		restored.Unfinished, restored.UnderWay = target.inProgress, present.InProgress
	}
	restored.InTheWay, restored.Theirs = plan.inTheWay, plan.theirs
	if options.DryRun || (len(plan.edits)+len(plan.index) == 0 && !resuming) {
		restored.Rewritten = plan.preview()
		return nil
	}
	if err := present.secure(plan, mayHold); err != nil {
		return err
	}
	if restored.Before, err = present.save(beforeRestore, "before restoring "+id); err != nil {
		return err
	}
	if !resuming { // otherwise undo still goes back to before the first attempt
		op = &operation{Before: restored.Before.ID, Head: present.Head.Commit, Restored: id}
	}
	return present.carryOutRestore(restored, plan, op)
}

func (c *capture) carryOutRestore(restored *Restored, plan *plan, op *operation) (err error) {
	s := c.site
	work := make(map[string]git.Entry, len(plan.edits))
	for _, edit := range plan.edits {
		work[edit.Path] = edit.To.Entry
	}
	op.Undoing = false
	op.Work = quoteKeys(op.Work, work)
	op.Index = quoteKeys(op.Index, plan.index)
	op.Displaced = append(op.Displaced, quoteAll(plan.inTheWay)...)
	if err := s.record(op); err != nil {
		return err
	}
	for _, name := range plan.inTheWay {
		restored.Displaced = displacedDir(op)
		if err := moveFile(s.Workspace.Abs(name), s.Workspace.Abs(restored.Displaced+"/"+name)); err != nil {
			return s.halfway(err)
		}
	}
	if restored.Rewritten, err = c.carryOut(plan); err != nil {
		return s.halfway(err)
	}
	for _, failure := range restored.Failed {
		if failure.Reason == string(snapshot.StagedMeanwhile) {
			delete(op.Index, quotedPath{failure.Path})
		} else {
			delete(op.Work, quotedPath{failure.Path})
		}
	}
	op.Done = true
	return s.record(op)
}

// mayHold returns a test of whether a snapshot of the capture may hold a path:
// one that git sees, and that nothing has stopped.
func (c *capture) mayHold() func(path string) bool {
	stopped := skippedSet(c.skipped())
	return func(path string) bool {
		mode := c.Indexed(path).Mode
		return (c.held[path].Exists() || (mode != "" && mode != git.Submodule)) && !within(stopped, path) && !workspace.IsPrivate(path)
	}
}

func (s Site) halfway(err error) error { return fmt.Errorf("%w\n%s", err, s.Interrupted()) }

// displacedDir is the work-tree folder that keeps an operation's displaced files.
func displacedDir(op *operation) string {
	return workspace.FolderName + "/" + workspace.DisplacedDir + "/" + op.Before
}
