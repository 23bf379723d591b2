package snapshot

import (
	"errors"
	"maps"
	"os"
	"path/filepath"

	"coco/internal/git"
)

// CheckOut hands keep some files of a commit as git would write them, with line
// endings and filters applied, and returns what each then is. The work tree is
// not touched and nothing is fetched: a file that cannot be had is left out of
// the result. scratch is a folder for temporary files.
func (r *Reading) CheckOut(commit string, paths []string, scratch string, keep Keep) (map[string]File, error) {
	files, err := r.checkOut(r.repo, commit, paths, func(string) bool { return true }, scratch, keep)
	maps.DeleteFunc(files, func(_ string, file File) bool { return !file.Exists() })
	return files, err
}

// Smudge is CheckOut for only those of the paths that have a filter. One that
// cannot be had is the zero File.
func (r *Reading) Smudge(commit string, paths []string, scratch string, keep Keep) (map[string]File, error) {
	filtered := func(filter string) bool { return r.Conventions.Filters[filter] || filter == git.LFS }
	return r.checkOut(r.repo.WithoutAutoCRLF(), commit, paths, filtered, scratch, keep)
}

func (r *Reading) checkOut(repo git.Repo, commit string, paths []string, wanted func(string) bool, scratch string, keep Keep) (map[string]File, error) {
	files := map[string]File{}
	if len(paths) == 0 {
		return files, nil
	}
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	written, err := repo.Unobserved().CheckOut(commit, paths, wanted, dir)
	if err != nil {
		return nil, err
	}
	for name, entry := range written {
		files[name] = File{}
		from := filepath.Join(dir, "files", filepath.FromSlash(name))
		if entry.Filter == git.LFS {
			from = r.lfsContent(from)
		}
		info, err := os.Lstat(from)
		if err != nil {
			continue
		}
		file, err := r.readFile(from, info, Content{Path: name, File: File{Entry: git.Entry{Mode: entry.Mode}}}, keep)
		if _, isOdd := errors.AsType[LeftOut](err); err != nil && !isOdd {
			return nil, err
		}
		if err == nil {
			files[name] = file
		}
	}
	return files, nil
}

// lfsContent follows a pointer into the local store of Git LFS. Asking LFS
// itself could fetch, or give the pointer back and call that success.
func (r *Reading) lfsContent(file string) string {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxLFSPointerBytes {
		return file
	}
	pointer, _ := os.ReadFile(file)
	if object, isPointer := r.repo.LFSObject(r.Conventions, string(pointer)); isPointer {
		return object
	}
	return file
}
