package recovery

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/workspace"
)

// plan is the way from the present state to another.
type plan struct {
	work        map[string]git.Entry // a zero Entry deletes the file
	index       map[string]staging
	permissions map[string]fs.FileMode
	// inTheWay is what stands where a file must go, and is in no snapshot.
	inTheWay []string
	// respelled are deletions of a file that comes back in other capitals, where the two names are one file.
	respelled []string
	// exact deletes even files that git ignores, as an undo must.
	exact bool
}

const checkpointNotePath = workspace.FolderName + "/" + workspace.CheckpointNote

// newPlan narrows the wanted changes to those that are safe to make, and finds what blocks them.
func (c *capture) newPlan(work map[string]git.Entry, index map[string]staging, target *picture) (*plan, error) {
	neverHeld := skippedSet(target.skipped)
	for path, entry := range target.work {
		if entry.Mode == git.Submodule {
			neverHeld[path] = true
		}
	}
	maps.DeleteFunc(index, func(path string, _ staging) bool { return c.withheld[path] })
	for path, wanted := range work {
		switch {
		case wanted.Mode == git.Submodule: // only a file in its place can be put right
			work[path] = git.Entry{}
		case workspace.IsPrivate(path) || path == checkpointNotePath || within(neverHeld, path):
			delete(work, path)
		}
	}
	p := &plan{work: work, index: index, permissions: target.permissions}
	return p, c.findObstacles(p)
}

// findObstacles drops the deletions of what no snapshot holds, and lists what a write would destroy.
func (c *capture) findObstacles(p *plan) error {
	work := p.work
	unheld := skippedSet(c.skipped)
	isHeld := func(path string) bool {
		mode := c.work[path].Mode
		return mode != "" && mode != git.Submodule && !within(unheld, path)
	}
	deleted := map[string]string{} // by lower-case name
	for path, wanted := range work {
		if wanted.Mode == "" && isHeld(path) {
			deleted[strings.ToLower(path)] = path
		}
	}
	blocked := map[string]bool{}
	for _, path := range sortedKeys(work) {
		if work[path].Mode == "" {
			if !isHeld(path) {
				delete(work, path)
			}
			continue
		}
		if old := deleted[strings.ToLower(path)]; old != "" && c.work[path].Mode == "" && os.SameFile(c.site.lstat(old), c.site.lstat(path)) {
			p.respelled = append(p.respelled, old)
			continue
		}
		for _, obstacle := range c.site.obstacles(path) {
			if isHeld(obstacle) {
				if _, planned := work[obstacle]; !planned {
					blocked[obstacle] = true
				}
				continue
			}
			if c.site.Workspace.IsStandIn(obstacle) {
				continue
			}
			same, err := c.alreadyIs(obstacle, work[obstacle])
			if err != nil {
				return err
			}
			if same {
				delete(work, obstacle)
			} else {
				blocked[obstacle] = true
			}
		}
	}
	p.inTheWay = sortedKeys(blocked)
	return nil
}

// alreadyIs reports whether a file that no snapshot holds is just as wanted.
func (c *capture) alreadyIs(path string, wanted git.Entry) (bool, error) {
	info := c.site.lstat(path)
	if wanted.Mode == "" || wanted.Mode == git.Symlink || info == nil || !info.Mode().IsRegular() {
		return false, nil
	}
	sizes, err := c.repo.Sizes([]string{wanted.ID})
	if err != nil || sizes[0] != info.Size() || c.site.isUnreadable(path) {
		return false, err
	}
	ids, err := c.repo.HashFiles([]string{path}, git.Hashing{})
	return err == nil && ids[0] == wanted.ID, err
}

func (p *plan) isEmpty() bool { return len(p.work)+len(p.index) == 0 }

// split returns the paths to write and to delete.
func (p *plan) split() (writes, deletions []string) {
	for _, path := range sortedKeys(p.work) {
		if p.work[path].Mode == "" {
			deletions = append(deletions, path)
		} else {
			writes = append(writes, path)
		}
	}
	return writes, deletions
}

// checkReady finds what would stop the plan halfway, before it starts.
func (p *plan) checkReady(repo git.Repo) error {
	if lock := repo.IndexLock(); lock != "" && len(p.index) > 0 {
		return fmt.Errorf("the staging cannot be changed while %s exists, so nothing was; wait for the git that holds it, or delete it if none is running", lock)
	}
	writes, _ := p.split()
	ids := make([]string, len(writes))
	for i, path := range writes {
		ids[i] = p.work[path].ID
	}
	sizes, err := repo.Sizes(ids)
	if missing := slices.Index(sizes, -1); err == nil && missing >= 0 {
		return fmt.Errorf("the snapshot is damaged: git has lost the content of %q, so nothing was changed; `git fsck` tells more", writes[missing])
	}
	return err
}
