package snapshot

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"coco/internal/workspace"
)

func (r *Reading) abs(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

// Lstat describes what is at a work-tree path: nil if nothing is, or if it is
// only reached through a symlinked folder, which git does not follow.
func (r *Reading) Lstat(name string) fs.FileInfo {
	if !r.isFolder(path.Dir(name)) {
		return nil
	}
	info, err := os.Lstat(r.abs(name))
	if err != nil {
		return nil
	}
	return info
}

func (r *Reading) isFolder(name string) bool {
	if name == "." || name == "/" {
		return name == "."
	}
	is, known := r.folders[name]
	if !known {
		info := r.Lstat(name)
		is = info != nil && info.IsDir()
		r.folders[name] = is
	}
	return is
}

// Obstacles lists the files that writing a path would replace: one at the path,
// one where a folder above it must be, or all those in a folder at the path.
// A repository counts as one, since it needs even its empty folders.
func (r *Reading) Obstacles(name string) []string {
	for _, folder := range Parents(name) {
		if r.isFolder(folder) {
			continue
		}
		if r.Lstat(folder) == nil {
			return nil
		}
		return []string{folder}
	}
	var found []string
	top := r.abs(name)
	_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if entry == nil || (entry.IsDir() && err == nil && !workspace.Exists(filepath.Join(file, ".git"))) {
			return nil
		}
		found = append(found, name+filepath.ToSlash(file[len(top):]))
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
