package recovery

import (
	"os"
	"slices"
	"strings"

	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// plan is the way from the present state to another.
type plan struct {
	edits  []snapshot.Edit
	index  map[string]snapshot.Staging
	source snapshot.Source
	// inTheWay is what stands where a file must go, and is in no snapshot.
	inTheWay []string
	// failed are the files that are known beforehand to stay as they are.
	failed []Failure
	// theirs are left to the other sessions that changed them.
	theirs []Skipped
}

// Failure is a file that a restore or an undo could not put right.
type Failure = snapshot.Failure

// Rewritten is what a restore or an undo did to the work tree.
type Rewritten struct {
	Written []string
	Deleted []string
	Staged  int // paths whose staging changed
	Failed  []Failure
}

const checkpointNotePath = workspace.FolderName + "/" + workspace.CheckpointNote

// planEdits compares the wanted files with the disk itself. It drops the
// deletions of what no snapshot may hold, and lists what a write would destroy.
func (c *capture) planEdits(wanted map[string]snapshot.File, mayHold func(path string) bool) (*plan, error) {
	paths := slices.DeleteFunc(sortedKeys(wanted), func(path string) bool { return !wanted[path].Exists() && !mayHold(path) })
	if err := c.Read(slices.DeleteFunc(slices.Clone(paths), c.hasBytes), nil); err != nil {
		return nil, err
	}
	p := new(plan)
	deleted := map[string]bool{}
	capitals := map[string]string{} // the deleted paths, by their lower case
	for _, path := range paths {
		if !wanted[path].Exists() && c.Files[path].Exists() {
			p.edits = append(p.edits, snapshot.Edit{Path: path, From: c.Files[path]})
			deleted[path], capitals[strings.ToLower(path)] = true, path
		}
	}
	for _, path := range paths {
		edit := snapshot.Edit{Path: path, From: c.Files[path], To: wanted[path]}
		old := capitals[strings.ToLower(path)]
		switch {
		case !edit.To.Exists() && c.Odd[path] != "":
			p.failed = append(p.failed, Failure{Path: path, Reason: string(c.Odd[path])})
		case !edit.To.Exists():
		case old != "" && !mayHold(path) && os.SameFile(c.Lstat(old), c.Lstat(path)):
			// The two spellings are one file here, which the deletion removes.
			p.edits = append(p.edits, edit)
		case edit.From.Entry != edit.To.Entry || (edit.To.Perm != 0 && edit.To.Perm != edit.From.Perm):
			p.edits = append(p.edits, edit)
			p.inTheWay = append(p.inTheWay, slices.DeleteFunc(c.Obstacles(path), func(obstacle string) bool {
				return deleted[obstacle] || (obstacle == path && edit.From.Exists() && mayHold(path)) || c.site.Workspace.IsStandIn(obstacle)
			})...)
		}
	}
	p.inTheWay = distinct(p.inTheWay)
	return p, nil
}

func (c *capture) hasBytes(path string) bool {
	held, isHeld := c.held[path]
	return isHeld && held.place != inLFS
}

// secure adds to the capture the very bytes that the plan replaces, even of
// files that git calls unchanged, and the flags of the paths that it restages.
func (c *capture) secure(p *plan, mayHold func(path string) bool) error {
	if err := c.site.git().CheckIndexFree(); err != nil && len(p.index) > 0 {
		return err
	}
	var unheld []string
	for _, edit := range p.edits {
		if edit.From.Exists() && mayHold(edit.Path) && !c.hasBytes(edit.Path) {
			unheld = append(unheld, edit.Path)
		}
	}
	if err := c.hold(unheld); err != nil {
		return err
	}
	for i, edit := range p.edits {
		if mayHold(edit.Path) && c.held[edit.Path].Entry != edit.From.Entry {
			p.edits[i].From = snapshot.File{} // which no file on the disk will match
		}
	}
	for path, staging := range p.index {
		if entry := c.Indexed(path); c.OutsideCheckout(entry) {
			c.Staging[path] = snapshot.StagingOf(entry)
			staging.SkipWorktree = staging != snapshot.Staging{}
			p.index[path] = staging
		}
	}
	return nil
}

// carryOut changes the files and the staging. One file that cannot be changed does not stop the rest.
func (c *capture) carryOut(p *plan) (Rewritten, error) {
	late, err := snapshot.Restage(c.site.git(), p.index, c.wholeIndex(), c.scratch)
	if err != nil {
		return Rewritten{}, err
	}
	done := c.Rewrite(p.edits, p.source, c.scratch)
	if len(p.index) > 0 {
		c.site.git().Unwatched().RefreshIndex()
	}
	return Rewritten{done.Written, done.Deleted, len(p.index) - len(late), slices.Concat(done.Failed, late, p.failed)}, nil
}

// preview is what carryOut would do.
func (p *plan) preview() Rewritten {
	done := snapshot.Predict(p.edits)
	return Rewritten{done.Written, done.Deleted, len(p.index), p.failed}
}

// withFlagsOf adds another staging's flags. They are the user's settings, which coco never clears.
func withFlagsOf(staging, other snapshot.Staging) snapshot.Staging {
	if staging.Stages[0].Mode != "" || staging.Intent != "" {
		staging.AssumeUnchanged = staging.AssumeUnchanged || other.AssumeUnchanged
		staging.SkipWorktree = staging.SkipWorktree || other.SkipWorktree
	}
	return staging
}

// stagingToReach returns the changes that make an index match another.
func stagingToReach(now, then map[string]snapshot.Staging) map[string]snapshot.Staging {
	changes := map[string]snapshot.Staging{}
	for _, path := range differing(now, then, func(a, b snapshot.Staging) bool { return a == b }) {
		if wanted := withFlagsOf(then[path], now[path]); wanted != now[path] {
			changes[path] = wanted
		}
	}
	return changes
}
