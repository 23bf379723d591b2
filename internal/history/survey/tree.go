package survey

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"coco/internal/snapshot"
)

// Tree is a work tree as one look found it.
type Tree struct {
	Marks
	top *folder
}

// The reasons for leaving something out, beside those of package snapshot.
const (
	TooLarge  snapshot.LeftOut = "is over the size limit"
	TooMany   snapshot.LeftOut = "is over the limit on the count of files"
	NoRoom    snapshot.LeftOut = "found no room on the disk or under history.max_size"
	ignored   snapshot.LeftOut = "is ignored"
	linked    snapshot.LeftOut = "is a submodule or another worktree"
	untracked snapshot.LeftOut = "is a home folder, of which only the tracked files are held"
)

// folder is never changed once it is in a Tree, so that trees can share it.
type folder struct {
	name  string
	stamp stamp // zero for an ignored folder with no tracked file, which is not watched
	// closed is why only its tracked files are watched, if that is so.
	closed snapshot.LeftOut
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

// wouldWatch reports whether no folder above a path is closed.
func (t *Tree) wouldWatch(path string) bool {
	at := t.top
	for name := range strings.SplitSeq(path, "/") {
		if isPassedOver(name) || (at != nil && at.closed != "") {
			return false
		}
		at = at.subfolder(name)
	}
	return true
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

// Linked lists the submodules, and the worktrees that stand inside this one.
func (t *Tree) Linked() (folders []string) {
	t.top.each("", func(prefix string, f *folder) bool {
		if f.closed == linked {
			folders = append(folders, prefix)
		}
		return true
	})
	return folders
}

// LeftOut lists the files and folders that are not ignored, and yet not held.
func (t *Tree) LeftOut() []snapshot.Failure {
	var list []snapshot.Failure
	var named []string
	t.top.each("", func(prefix string, f *folder) bool {
		inNamed := slices.ContainsFunc(named, func(above string) bool { return strings.HasPrefix(prefix, above) })
		if f.closed != "" && f.closed != ignored && !inNamed {
			named = append(named, prefix)
			list = append(list, snapshot.Failure{Path: cmp.Or(prefix, "./"), Reason: string(f.closed)})
		}
		for _, file := range f.files() {
			if file.LeftOut != "" && !file.Ignored {
				list = append(list, snapshot.Failure{Path: prefix + file.name, Reason: string(file.LeftOut)})
			}
		}
		return true
	})
	return list
}
