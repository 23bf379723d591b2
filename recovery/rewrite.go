package recovery

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/git"
	"coco/internal/text"
)

// Rewritten is what a restore or an undo did to the work tree.
type Rewritten struct {
	Written []string
	Deleted []string
	Staged  int // paths whose staging changed
}

// rewriter carries out a plan. Every file is replaced whole or not at all.
type rewriter struct {
	*capture
	plan        *plan
	root        *os.Root
	conventions git.Conventions
	done        Rewritten
}

func (c *capture) carryOut(p *plan) (Rewritten, error) {
	root, err := os.OpenRoot(c.site.Workspace.Root)
	if err != nil {
		return Rewritten{}, err
	}
	defer root.Close()
	r := &rewriter{capture: c, plan: p, root: root}
	if r.conventions, err = c.repo.Conventions(); err != nil {
		return Rewritten{}, err
	}
	writes, deletions := p.split()
	// Attributes, in the files or failing that in the index, decide which of the
	// other files go through a filter, so they are put right first.
	newRules, writes := splitAttributes(writes)
	oldRules, deletions := splitAttributes(deletions)
	deletions = slices.DeleteFunc(deletions, func(name string) bool { return slices.Contains(p.respelled, name) })
	for _, step := range []func() error{
		func() error { return r.removeAll(p.respelled) },
		func() error { return r.write(newRules) },
		func() error { return r.deleteUnlessIgnored(oldRules) },
		func() error { return c.site.restage(p.index, c.scratch) },
		func() error { return r.write(writes) },
		func() error { return r.deleteUnlessIgnored(deletions) },
	} {
		if err := step(); err != nil {
			return r.done, err
		}
	}
	if len(p.index) > 0 {
		c.site.git().Unwatched().RefreshIndex()
	}
	slices.Sort(r.done.Written)
	slices.Sort(r.done.Deleted)
	r.done.Staged = len(p.index)
	return r.done, nil
}

func splitAttributes(names []string) (attributes, others []string) {
	for _, name := range names {
		if path.Base(name) == ".gitattributes" {
			attributes = append(attributes, name)
		} else {
			others = append(others, name)
		}
	}
	return attributes, others
}

func (r *rewriter) write(names []string) error {
	if len(names) == 0 {
		return nil
	}
	repo := r.site.git().Unobserved()
	conversion, err := repo.Conversions(r.conventions, names)
	if err != nil {
		return err
	}
	var exact, ids []string
	for _, name := range names {
		entry := r.plan.work[name]
		if conversion(name) != git.Filtered || entry.Mode == git.Symlink {
			exact, ids = append(exact, name), append(ids, entry.ID)
		} else if err := r.replace(name, func(to io.Writer) error { return repo.Smudge(name, entry.ID, to) }); err != nil {
			return err
		}
	}
	return repo.EachBlob(ids, func(i int, content io.Reader) error {
		return r.replace(exact[i], func(to io.Writer) error {
			_, err := io.Copy(to, content)
			return err
		})
	})
}

// checkUnchanged refuses to replace what was written after the snapshot that
// protects it, as by an agent that is still running.
func (r *rewriter) checkUnchanged(name string) error {
	info := r.site.lstat(name)
	if _, planned := r.plan.work[name]; info != nil && (!planned || (info.ModTime().After(r.taken) && info.ModTime().Before(time.Now()))) {
		return fmt.Errorf("%s changed just now; stop whatever is writing to it", text.Path(name))
	}
	return nil
}

// deleteUnlessIgnored spares what the restored ignore rules cover: such a file
// is missing from the snapshot because it was ignored, not because it was absent.
func (r *rewriter) deleteUnlessIgnored(names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool {
		info := r.site.lstat(name)
		return info == nil || info.IsDir()
	})
	ignored, err := r.site.git().Ignored(names)
	if err != nil {
		return err
	}
	slices.Sort(ignored)
	return r.removeAll(slices.DeleteFunc(names, func(name string) bool {
		_, tracked := r.index[name]
		_, spared := slices.BinarySearch(ignored, name)
		return spared && !tracked && !r.plan.exact
	}))
}

func (r *rewriter) removeAll(names []string) error {
	for _, name := range names {
		if err := r.remove(name); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes a file, and the folders that this empties.
func (r *rewriter) remove(name string) error {
	if err := r.checkUnchanged(name); err != nil {
		return err
	}
	if err := r.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r.done.Deleted = append(r.done.Deleted, name)
	here, _ := os.Stat(".")
	for _, folder := range slices.Backward(parents(name)) {
		if os.SameFile(here, r.site.lstat(folder)) || r.root.Remove(folder) != nil {
			break // the user's shell stands in it, or it is not empty
		}
	}
	return nil
}

// restage changes the real index at the given paths only.
func (s Site) restage(changes map[string]staging, scratch string) error {
	if len(changes) == 0 {
		return nil
	}
	repo := s.git().Unwatched()
	var entries []git.IndexEntry
	intents := map[string]git.Mode{}
	paths := sortedKeys(changes)
	for _, name := range paths {
		entries = append(entries, changes[name].entries(name)...)
		if mode := changes[name].Intent; mode != "" {
			intents[name] = mode
		}
	}
	if err := repo.SetIndex(paths, entries); err != nil {
		return err
	}
	return repo.IntendToAdd(intents, filepath.Join(scratch, "stand-ins"))
}
