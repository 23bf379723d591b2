package recovery

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// lstat describes what is at a work-tree path: nil if nothing is, or if it is
// only reached through a symlinked folder, which git does not follow.
func (s Site) lstat(path string) fs.FileInfo {
	info, err := os.Lstat(s.Workspace.Abs(path))
	if err != nil {
		return nil
	}
	for _, folder := range parents(path) {
		if above, err := os.Lstat(s.Workspace.Abs(folder)); err != nil || !above.IsDir() {
			return nil
		}
	}
	return info
}

// parents lists the folders above a work-tree path, outermost first.
func parents(path string) []string {
	var folders []string
	for i := range len(path) {
		if path[i] == '/' {
			folders = append(folders, path[:i])
		}
	}
	return folders
}

// obstacles lists the files that writing a path would replace: one at the path,
// one where a folder above it must be, or all those in a folder at the path.
// A repository counts as one, since it needs even its empty folders.
func (s Site) obstacles(path string) []string {
	for _, folder := range parents(path) {
		if info := s.lstat(folder); info != nil && !info.IsDir() {
			return []string{folder}
		}
	}
	var found []string
	_ = filepath.WalkDir(s.Workspace.Abs(path), func(file string, entry fs.DirEntry, err error) error {
		if entry == nil {
			return nil
		}
		if _, noGit := os.Lstat(filepath.Join(file, ".git")); entry.IsDir() && err == nil && noGit != nil {
			return nil
		}
		name, _ := s.Workspace.Rel(file)
		if found = append(found, name); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// moveFile never replaces what is at the destination.
func moveFile(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("cannot move %s to %s, which exists; move one of them away", from, to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// within reports whether a set holds a path or a folder above it.
func within(set map[string]bool, path string) bool {
	return set[path] || slices.ContainsFunc(parents(path), func(folder string) bool { return set[folder] })
}

// isUnreadable reports whether something is at a path whose content cannot be had.
func (s Site) isUnreadable(path string) bool {
	info, err := os.Lstat(s.Workspace.Abs(path))
	switch {
	case err != nil:
		return errors.Is(err, fs.ErrPermission)
	case info.IsDir() || info.Mode()&fs.ModeSymlink != 0:
		return false
	case !info.Mode().IsRegular():
		return true
	}
	file, err := os.Open(s.Workspace.Abs(path))
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}
