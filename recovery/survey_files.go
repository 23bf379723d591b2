package recovery

import (
	"io/fs"
	"os"
	"path/filepath"

	"coco/internal/git"
	"coco/internal/workspace"
)

// findConverted adds the files that git calls unchanged although their bytes
// are not their blob's, as with CRLF on disk and LF in git. That changes the size.
func (v *survey) findConverted(conversion func(string) git.Conversion) error {
	var paths, ids []string
	var onDisk []int64
	for path, entry := range v.picture.work {
		if v.toRead[path] || conversion(path) != git.Converted || workspace.IsPrivate(path) {
			continue
		}
		if info, err := os.Lstat(v.Workspace.Abs(path)); err == nil && info.Mode().IsRegular() {
			paths, ids, onDisk = append(paths, path), append(ids, entry.ID), append(onDisk, info.Size())
		}
	}
	sizes, err := v.repo.Sizes(ids)
	if err != nil {
		return err
	}
	for i, path := range paths {
		if sizes[i] != onDisk[i] {
			v.toRead[path] = true
		}
	}
	return nil
}

func (v *survey) readFiles() error {
	paths := sortedKeys(v.toRead)
	if len(paths) == 0 {
		return nil
	}
	conversion, err := v.repo.Conversions(v.conventions, paths)
	if err != nil {
		return err
	}
	batches := map[bool][]string{} // by whether they go through a filter
	for _, path := range paths {
		indexed := v.picture.work[path]
		switch info := v.lstat(path); {
		case v.isUnreadable(path):
			v.skip(path, unreadable)
		case info != nil && info.IsDir() && indexed.Mode == git.Submodule:
		case info == nil || info.IsDir():
			delete(v.picture.work, path)
		case info.Mode()&fs.ModeSymlink != 0:
			if err := v.readSymlink(path); err != nil {
				return err
			}
		default:
			mode := v.modeOf(info, indexed.Mode)
			v.picture.work[path] = git.Entry{Mode: mode}
			v.notePermissions(path, mode, info)
			filtered := conversion(path) == git.Filtered
			batches[filtered] = append(batches[filtered], path)
		}
	}
	for filtered, batch := range batches {
		ids, err := v.repo.HashFiles(batch, git.Hashing{Store: v.store, Filtered: filtered})
		if err != nil {
			return err
		}
		for i, path := range batch {
			v.picture.work[path] = git.Entry{Mode: v.picture.work[path].Mode, ID: ids[i]}
		}
	}
	return nil
}

func (v *survey) readSymlink(path string) error {
	target, err := os.Readlink(v.Workspace.Abs(path))
	if err != nil {
		return err
	}
	id, err := v.repo.HashText(filepath.ToSlash(target), v.store)
	v.picture.work[path] = git.Entry{Mode: git.Symlink, ID: id}
	return err
}

func (v *survey) modeOf(info fs.FileInfo, indexed git.Mode) git.Mode {
	switch {
	case indexed == git.Symlink && !v.conventions.Symlinks, indexed == git.Executable && !v.conventions.FileMode:
		return indexed
	case v.conventions.FileMode && info.Mode()&0o100 != 0:
		return git.Executable
	default:
		return git.Regular
	}
}

func (v *survey) notePermissions(path string, mode git.Mode, info fs.FileInfo) {
	if info != nil && info.Mode().IsRegular() && info.Mode().Perm() != usualPermissions(mode) {
		v.picture.permissions[path] = info.Mode().Perm()
	}
}
