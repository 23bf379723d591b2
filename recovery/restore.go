package recovery

import (
	"fmt"
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/snapshot"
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
	history.Rewritten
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
	saved.Skipped = slices.DeleteFunc(slices.Clone(target.skipped), func(skip Skipped) bool { return skip.private })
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
	present, err := s.captureToRewrite(options.Include, options.DryRun)
	if err != nil {
		return err
	}
	defer present.close()
	resumed := s.unfinishedRestoreOf(id)
	if present.Head.Commit != target.head.Commit && !options.Force && !options.OnlyLost && resumed == nil {
		return fmt.Errorf("HEAD has moved since snapshot %s (from %s to %s), so restoring it would also reverse the commits between in your files; "+
			"go back to that commit, pass --lost for only the files that are gone, or pass --force", id, target.head.Describe(), present.Head.Describe())
	}
	wanted, theirs, err := present.wantedOf(restored.Snapshot, target, options)
	if err != nil {
		return err
	}
	if restored.Theirs = theirs; target.inProgress != present.InProgress {
		restored.Unfinished, restored.UnderWay = target.inProgress, present.InProgress
	}
	wanted.Summary, wanted.Source, wanted.Resumes = restoreCommand(id, options.OnlyLost), id, resumed
	wanted.Force, wanted.DryRun = options.Force, options.DryRun
	return present.bringIn(wanted, restored)
}

// restoreCommand brings back all of a snapshot, or only the files that are gone.
func restoreCommand(id string, onlyLost bool) string {
	if onlyLost {
		return "coco restore --lost " + id
	}
	return "coco restore --exact " + id
}

func (s Site) unfinishedRestoreOf(id string) *history.Operation {
	if op := s.unfinished(); op != nil && op.Latest.Source == id {
		return op
	}
	return nil
}

// bringIn has the history carry out an import, with a snapshot of the capture taken first.
func (c *capture) bringIn(wanted history.Import, restored *Restored) error {
	s := c.site
	place, err := c.placeFor(wanted)
	if err != nil {
		return err
	}
	c.keepSparse(wanted.Staging)
	wanted.MayReplace = c.mayHold()
	wanted.Ahead = func(edits []snapshot.Edit) (_ string, err error) {
		if restored.Before, err = c.saveAhead(beforeRestore, "before restoring "+wanted.Source, edits); err != nil {
			return "", err
		}
		return restored.Before.ID, nil
	}
	restored.Rewritten, restored.InTheWay, err = place.Import(wanted)
	if restored.Before == nil {
		return err
	}
	if wanted.Resumes != nil {
		restored.Step = "" // the undo of that step alone would stop where the first attempt did
	}
	if len(restored.InTheWay) > 0 {
		restored.Displaced = history.AsidePath(s.Workspace, restored.Before.ID, "")
		if name, isInside := s.Workspace.Rel(restored.Displaced); isInside {
			restored.Displaced = name
		}
	}
	if err != nil {
		return s.halfway(err)
	}
	return nil
}

func (c *capture) placeFor(wanted history.Import) (*history.History, error) {
	switch s := c.site; {
	case wanted.DryRun:
		return s.archive().ForDryRun(s.Workspace, c.scratch)
	case wanted.Resumes != nil:
		return wanted.Resumes.Place, nil
	default:
		return s.placeForOperation()
	}
}

// keepSparse leaves outside the checkout what is restaged there, and has the capture note that it was.
func (c *capture) keepSparse(restaged map[string]snapshot.Staging) {
	for path, staging := range restaged {
		if entry := c.Indexed(path); c.OutsideCheckout(entry) {
			c.Staging[path] = snapshot.StagingOf(entry)
			staging.SkipWorktree = staging != snapshot.Staging{}
			restaged[path] = staging
		}
	}
}

// saveAhead makes the snapshot that comes before some edits. It holds the very
// bytes that they replace, even of files that git calls unchanged.
func (c *capture) saveAhead(kind Kind, note string, edits []snapshot.Edit) (*Snapshot, error) {
	mayHold := c.mayHold()
	var unheld []string
	for _, edit := range edits {
		if edit.From.Exists() && mayHold(edit.Path) && !c.hasBytes(edit.Path) {
			unheld = append(unheld, edit.Path)
		}
	}
	if err := c.hold(unheld); err != nil {
		return nil, err
	}
	for i, edit := range edits {
		if mayHold(edit.Path) && c.held[edit.Path].ID != edit.From.ID {
			edits[i].From = snapshot.File{} // which no file on the disk will match
		}
	}
	return c.save(kind, note)
}

func (c *capture) hasBytes(path string) bool {
	held, isHeld := c.held[path]
	return isHeld && held.place != inLFS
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
