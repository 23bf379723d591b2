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
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Rewritten is what a restore or an undo did to the work tree.
type Rewritten struct {
	Written []string `json:"written"`
	Deleted []string `json:"deleted"`
	Staged  int      `json:"staged"` // paths whose staging changed
}

// rewriter carries out a plan. Every file is replaced whole or not at all.
type rewriter struct {
	*capture
	plan        *plan
	root        *os.Root
	conventions git.Conventions
	done        Rewritten
}

const rewriteDraft = workspace.FolderName + "/" + workspace.RunDir + "/" + workspace.DraftPrefix + "restore"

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
	// Attributes decide which of the other files go through a filter.
	var attributes, others []string
	for _, name := range writes {
		if path.Base(name) == ".gitattributes" {
			attributes = append(attributes, name)
		} else {
			others = append(others, name)
		}
	}
	for _, step := range []func() error{
		func() error { return r.write(attributes) },
		func() error { return r.write(others) },
		func() error { return r.deleteUnlessIgnored(deletions) },
		func() error { return c.site.restage(p.index, c.scratch) },
	} {
		if err := step(); err != nil {
			return r.done, err
		}
	}
	slices.Sort(r.done.Written)
	slices.Sort(r.done.Deleted)
	r.done.Staged = len(p.index)
	return r.done, nil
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

func (r *rewriter) replace(name string, fill func(io.Writer) error) error {
	defer func() { _ = r.root.Remove(rewriteDraft) }()
	err := r.draft(name, fill)
	for _, obstacle := range r.site.obstacles(name) {
		if err == nil && obstacle == name {
			err = r.checkUnchanged(name)
		} else if err == nil {
			err = r.remove(obstacle)
		}
	}
	if info := r.site.lstat(name); err == nil && info != nil && info.IsDir() {
		err = r.root.RemoveAll(name) // only empty folders are left in it
	}
	if err == nil {
		err = r.root.MkdirAll(path.Dir(name), 0o777)
	}
	if err == nil {
		err = r.root.Rename(rewriteDraft, name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", text.Path(name), err)
	}
	r.done.Written = append(r.done.Written, name)
	return nil
}

func (r *rewriter) draft(name string, fill func(io.Writer) error) error {
	_ = r.root.Remove(rewriteDraft) // left by a kill
	mode := r.plan.work[name].Mode
	if mode == git.Symlink && r.conventions.Symlinks {
		var target strings.Builder
		if err := fill(&target); err != nil {
			return err
		}
		return r.root.Symlink(filepath.FromSlash(target.String()), rewriteDraft)
	}
	file, err := r.root.OpenFile(rewriteDraft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, usualPermissions(mode)|0o022)
	if err != nil {
		return err
	}
	if bits, unusual := r.plan.permissions[name]; unusual {
		err = file.Chmod(bits)
	} else if old := r.site.lstat(name); old != nil && old.Mode().IsRegular() && r.work[name].Mode == mode {
		err = file.Chmod(old.Mode().Perm())
	}
	return errors.Join(err, fill(file), file.Close())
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
	for _, name := range names {
		_, tracked := r.index[name]
		if _, spared := slices.BinarySearch(ignored, name); spared && !tracked && !r.plan.exact {
			continue
		}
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
	repo := s.git().WithConfig("core.hooksPath=" + os.DevNull)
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
	if err := repo.IntendToAdd(intents, filepath.Join(scratch, "stand-ins")); err != nil {
		return err
	}
	repo.RefreshIndex()
	return nil
}
