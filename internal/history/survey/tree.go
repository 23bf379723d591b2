package survey

import (
	"cmp"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Tree is a work tree as one look found it.
type Tree struct {
	Marks
	top *folder
}

// folder is never changed once it is in a Tree, so that trees can share it.
type folder struct {
	name  string
	stamp stamp // only the inode, for a folder that is shut
	// closed is why only its tracked files are watched, if that is so.
	closed  snapshot.LeftOut
	ignored bool
	// count is the number of files in it and below.
	count   int
	folders []*folder

	// Most folders do not change, so their files are decoded only on demand.
	rows    string
	commit  string // HEAD when the rows were written
	decoded []entry

	found findings
}

type entry struct {
	name  string
	stamp stamp
	Version
}

// isShut reports whether nothing in the folder is watched.
func (f *folder) isShut() bool {
	return f != nil && f.stamp.sum == 0 && (f.closed == Rebuildable || f.closed == Excluded)
}

func (f *folder) files() []entry {
	if f == nil {
		return nil
	}
	if f.decoded == nil && f.rows != "" {
		f.decoded = decodeRows(f.rows, f.commit)
	}
	return f.decoded
}

func (f *folder) file(name string) (entry, bool) {
	files := f.files()
	at, found := slices.BinarySearchFunc(files, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return files[at], true
}

func (f *folder) subfolders() []*folder {
	if f == nil {
		return nil
	}
	return f.folders
}

func (f *folder) subfolder(name string) *folder {
	folders := f.subfolders()
	at, found := slices.BinarySearchFunc(folders, name, func(f *folder, name string) int { return strings.Compare(f.name, name) })
	if !found {
		return nil
	}
	return folders[at]
}

// each visits the folder and all below it. A prefix is empty or ends in a slash.
func (f *folder) each(prefix string, visit func(prefix string, f *folder) bool) bool {
	if f == nil {
		return true
	}
	if !visit(prefix, f) {
		return false
	}
	for _, child := range f.folders {
		if !child.each(prefix+child.name+"/", visit) {
			return false
		}
	}
	return true
}

func (t *Tree) folderOf(path string) *folder {
	names := strings.Split(path, "/")
	at := t.top
	for _, name := range names[:len(names)-1] {
		at = at.subfolder(name)
	}
	return at
}

func (t *Tree) find(path string) (entry, bool) {
	return t.folderOf(path).file(path[strings.LastIndexByte(path, '/')+1:])
}

// Watches reports whether a look would find a change at a path, which need not exist.
func (t *Tree) Watches(path string) bool {
	_, isKnown := t.find(path)
	return isKnown || t.ClosedAbove(path) == ""
}

// ClosedAbove is why the folders above a path keep a look from it, or "".
func (t *Tree) ClosedAbove(path string) snapshot.LeftOut {
	if workspace.IsPrivate(path) {
		return ownFile
	}
	at := t.top
	for name := range strings.SplitSeq(path, "/") {
		if at != nil && at.closed != "" {
			return at.closed
		}
		if IsPassedOver(name) {
			return ownFile
		}
		at = at.subfolder(name)
	}
	return ""
}

const ownFile snapshot.LeftOut = "is a program's own working file"

// StampAt is the stamp of a file at the look, or 0.
func (t *Tree) StampAt(path string) uint64 {
	found, _ := t.find(path)
	return found.stamp.sum
}

// FolderMode is that of a folder, or 0 if there is none or it is not watched.
func (t *Tree) FolderMode(path string) fs.FileMode {
	if found := t.folderOf(path + "/"); found != nil {
		return found.stamp.mode
	}
	return 0
}

// TopMode is that of the folder itself, or 0 if it is gone.
func (t *Tree) TopMode() fs.FileMode { return t.top.stamp.mode }

// Folders visits every watched folder below the top, with its mode.
func (t *Tree) Folders() iter.Seq2[string, fs.FileMode] {
	return func(yield func(string, fs.FileMode) bool) {
		t.top.each("", func(prefix string, f *folder) bool {
			return prefix == "" || f.closed != "" || yield(strings.TrimSuffix(prefix, "/"), f.stamp.mode)
		})
	}
}

// At returns the version of a path.
func (t *Tree) At(path string) Version {
	found, _ := t.find(path)
	return found.Version
}

// Count is the number of files that are watched.
func (t *Tree) Count() int { return t.top.count }

// All visits every file.
func (t *Tree) All() iter.Seq2[string, Version] {
	return func(yield func(string, Version) bool) {
		t.top.each("", func(prefix string, f *folder) bool {
			for _, file := range f.files() {
				if file.Exists() && !yield(prefix+file.name, file.Version) {
					return false
				}
			}
			return true
		})
	}
}

// Unknown visits the files and the outermost folders whose content is unknown, at or
// below a path; "" is the top. The top itself is visited as ".".
func (t *Tree) Unknown(below string) iter.Seq2[string, Version] {
	return func(yield func(string, Version) bool) {
		start, prefix := t.top, ""
		if below != "" {
			start, prefix = t.folderOf(below+"/"), below+"/"
		}
		if file := t.At(below); file.LeftOut != "" {
			yield(below, file)
			return
		}
		start.eachUnknown(prefix, yield)
	}
}

func (f *folder) eachUnknown(prefix string, yield func(string, Version) bool) bool {
	switch {
	case f == nil:
		return true
	case f.closed != "":
		return yield(cmp.Or(strings.TrimSuffix(prefix, "/"), "."), f.whole())
	}
	if f.mayHaveUnknownFiles() {
		for _, file := range f.files() {
			if file.LeftOut != "" && !yield(prefix+file.name, file.Version) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(f.folders, func(child *folder) bool { return !child.eachUnknown(prefix+child.name+"/", yield) })
}

// whole is a closed folder as one unknown version, and nothing for any other.
func (f *folder) whole() Version {
	if f == nil || f.closed == "" {
		return Version{}
	}
	version := UnknownFolder(f.closed, f.stamp.inode)
	version.Ignored = f.ignored
	return version
}

// Closed lists the outermost folders that are closed for one of some reasons. The top is ".".
func (t *Tree) Closed(reasons ...snapshot.LeftOut) []string { return t.top.closedFor(reasons, "") }

func (f *folder) closedFor(reasons []snapshot.LeftOut, path string) (found []string) {
	if slices.Contains(reasons, f.closed) {
		return []string{cmp.Or(strings.TrimSuffix(path, "/"), ".")}
	}
	for _, child := range f.folders {
		if child.closed != "" || len(child.folders) > 0 {
			found = append(found, child.closedFor(reasons, path+child.name+"/")...)
		}
	}
	return found
}

// Repositories lists the submodules, worktrees and other repositories that stand inside.
func (t *Tree) Repositories() []string { return t.Closed(snapshot.Repository, Linked) }
