package git

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// LFS is the name of Git LFS's filter.
const LFS = "lfs"

// MaxLFSPointerBytes is the limit that the format of LFS's pointers sets.
const MaxLFSPointerBytes = 1024

// CheckedOut is a file that CheckOut was asked for.
type CheckedOut struct {
	Mode   Mode
	Filter string
}

// WithoutAutoCRLF converts line endings only where an attribute says so.
func (r Repo) WithoutAutoCRLF() Repo { return r.withConfig("core.autocrlf=false") }

// CheckOut writes some files of a commit under dir/files, through their smudge
// filters, if their filter is wanted. Those of LFS stay pointers. A file that
// git cannot write is absent.
func (r Repo) CheckOut(commit string, paths []string, wanted func(filter string) bool, dir string) (map[string]CheckedOut, error) {
	r = r.WithIndex(filepath.Join(dir, "index")).withConfig(
		"core.sparseCheckout=false", "filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false")
	tree, err := r.Tree(commit)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return tree[path].Mode == "" || tree[path].Mode == Submodule })
	if _, err := r.Run("read-tree", commit); err != nil {
		return nil, err
	}
	filters, err := r.Feed(nulList(paths), "check-attr", "--cached", "-z", "--stdin", "filter")
	if err != nil {
		return nil, err
	}
	files := map[string]CheckedOut{}
	for rest := records(filters); len(rest) >= 3; rest = rest[3:] {
		if wanted(rest[2]) {
			files[rest[0]] = CheckedOut{tree[rest[0]].Mode, rest[2]}
		}
	}
	_, err = r.Feed(nulList(slices.Sorted(maps.Keys(files))), "checkout-index", "--prefix="+filepath.ToSlash(dir)+"/files/", "-z", "--stdin")
	if _, someFailed := errors.AsType[*Error](err); someFailed {
		err = nil
	}
	return files, err
}

// LFSObject returns where LFS keeps the content that a pointer stands for.
func (r Repo) LFSObject(conventions Conventions, pointer string) (file string, isPointer bool) {
	_, rest, _ := strings.Cut(pointer, "\noid sha256:")
	id, _, _ := strings.Cut(rest, "\n")
	if !strings.HasPrefix(pointer, "version https://") || len(id) != 64 || !IsID(id) {
		return "", false
	}
	store := cmp.Or(conventions.LFSStorage, "lfs")
	if !filepath.IsAbs(store) {
		store = filepath.Join(r.ws.CommonDir, store)
	}
	return filepath.Join(store, "objects", id[:2], id[2:4], id), true
}
