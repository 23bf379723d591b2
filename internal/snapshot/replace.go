package snapshot

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/workspace"
)

func draftName(folder string) string {
	return filepath.Join(folder, workspace.DraftName())
}

// withDraft gives use a name in the drafts folder, and if that proves to be on
// another file system, one beside the path.
func (w *rewriter) withDraft(name string, use func(draft string) error) error {
	err := use(draftName(w.drafts))
	if disk.IsCrossDevice(err) {
		return use(draftName(w.abs(path.Dir(name))))
	}
	return err
}

func (w *rewriter) write(edit Edit, content io.Reader) error {
	first := draftName(w.drafts)
	defer func() { _ = os.Remove(first) }()
	if err := w.draft(first, edit, content); err != nil {
		return err
	}
	if !w.holds(first, edit.To.ID) {
		return ContentLost
	}
	if edit.InPlace {
		return w.pour(first, edit)
	}
	err := w.place(first, edit)
	if !disk.IsCrossDevice(err) {
		return err
	}
	beside := draftName(w.abs(path.Dir(edit.Path)))
	defer func() { _ = os.Remove(beside) }()
	info, err := os.Lstat(first)
	if err != nil {
		return err
	}
	_, err = w.readFile(first, info, Content{}, func(again Content) error { return w.draft(beside, edit, again) })
	if err != nil {
		return err
	}
	return w.place(beside, edit)
}

func (w *rewriter) draft(draft string, edit Edit, content io.Reader) error {
	if edit.To.Mode == git.Symlink && w.Conventions.Symlinks {
		var target strings.Builder
		if _, err := io.Copy(&target, content); err != nil {
			return err
		}
		return os.Symlink(filepath.FromSlash(target.String()), draft)
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, edit.To.UsualPerm()|0o022)
	if err != nil {
		return err
	}
	perm := edit.To.Perm
	if perm == 0 && edit.From.Mode == edit.To.Mode {
		perm = edit.From.Perm
	}
	if perm != 0 {
		err = file.Chmod(perm)
	}
	if err == nil {
		_, err = io.Copy(file, content)
	}
	if closeErr := file.Close(); err == nil {
		return closeErr
	}
	return err
}

// pour copies a draft into the file at its path, which another of its names may have been given already.
func (w *rewriter) pour(draft string, edit Edit) error {
	if w.holds(w.abs(edit.Path), edit.To.ID) {
		return w.tree.Chmod(edit.Path, edit.To.Perm)
	}
	if _, err := w.present(edit); err != nil {
		return err
	}
	source, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := w.tree.Chmod(edit.Path, edit.To.Perm|0o200); err != nil {
		return err
	}
	target, err := w.tree.OpenFile(edit.Path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Chmod(edit.To.Perm), target.Close())
}

// place moves a draft to its path. What it leaves under the draft's name is safe to delete.
func (w *rewriter) place(draft string, edit Edit) error {
	info, err := w.present(edit)
	if err != nil {
		return err
	}
	if info == nil || info.IsDir() {
		if err := w.makeRoom(edit.Path); err != nil {
			return err
		}
		if err := MoveToFreeName(draft, w.abs(edit.Path)); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return ChangedMeanwhile
	}
	// Something may write between the check and the move. An exchange keeps the
	// old file, so that it can be checked again once no name leads to it.
	err = disk.Exchange(draft, w.abs(edit.Path))
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return disk.Rename(draft, w.abs(edit.Path))
	}
	if err != nil || w.holds(draft, edit.From.ID) {
		return err
	}
	if disk.Exchange(draft, w.abs(edit.Path)) == nil && w.holds(draft, edit.To.ID) {
		return ChangedMeanwhile
	}
	return w.putBack(draft, edit.Path)
}

// putBack returns someone else's file to its path, or if that has been taken meanwhile, next to it.
func (w *rewriter) putBack(aside, name string) error {
	if MoveToFreeName(aside, w.abs(name)) == nil {
		return ChangedMeanwhile
	}
	name += ".coco-" + strconv.FormatUint(uint64(rand.Uint32()), 36)
	if err := MoveToFreeName(aside, w.abs(name)); err != nil {
		return err
	}
	return LeftOut(string(ChangedMeanwhile) + "; one version is in " + strconv.Quote(name))
}

// makeRoom makes the folders above a path, and removes empty folders at it.
func (w *rewriter) makeRoom(name string) error {
	if len(w.Obstacles(name)) > 0 {
		return Blocked
	}
	var folders []string
	_ = filepath.WalkDir(w.abs(name), func(folder string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			folders = append(folders, folder)
		}
		return nil
	})
	for _, folder := range slices.Backward(folders) {
		if syscall.Rmdir(folder) != nil {
			return Blocked
		}
	}
	if w.isFolder(path.Dir(name)) {
		return nil
	}
	return w.tree.MkdirAll(path.Dir(name), 0o777)
}

// MoveToFreeName is a rename that replaces nothing.
func MoveToFreeName(from, to string) error {
	err := disk.RenameExclusive(from, to)
	if !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	if workspace.Exists(to) {
		return fs.ErrExist
	}
	return disk.Rename(from, to)
}
