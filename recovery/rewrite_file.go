package recovery

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

const rewriteDraft = workspace.FolderName + "/" + workspace.RunDir + "/" + workspace.DraftPrefix + "restore"

func (r *rewriter) replace(name string, fill func(io.Writer) error) error {
	defer func() { _ = r.root.Remove(rewriteDraft) }()
	err := r.draft(rewriteDraft, name, fill)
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
	if errors.Is(err, syscall.EXDEV) {
		err = r.crossMount(name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", text.Path(name), err)
	}
	r.done.Written = append(r.done.Written, name)
	return nil
}

// crossMount drafts a file again beside its place, which is on another file system.
func (r *rewriter) crossMount(name string) error {
	beside := path.Join(path.Dir(name), path.Base(rewriteDraft))
	defer func() { _ = r.root.Remove(beside) }()
	err := r.draft(beside, name, func(to io.Writer) error {
		if target, err := r.root.Readlink(rewriteDraft); err == nil {
			_, err = io.WriteString(to, target)
			return err
		}
		from, err := r.root.Open(rewriteDraft)
		if err != nil {
			return err
		}
		_, err = io.Copy(to, from)
		return errors.Join(err, from.Close())
	})
	if err != nil {
		return err
	}
	return r.root.Rename(beside, name)
}

func (r *rewriter) draft(draft, name string, fill func(io.Writer) error) error {
	_ = r.root.Remove(draft) // left by a kill
	mode := r.plan.work[name].Mode
	if mode == git.Symlink && r.conventions.Symlinks {
		var target strings.Builder
		if err := fill(&target); err != nil {
			return err
		}
		return r.root.Symlink(filepath.FromSlash(target.String()), draft)
	}
	file, err := r.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, usualPermissions(mode)|0o022)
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
