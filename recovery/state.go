package recovery

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// state is a whole work tree, now or in a snapshot.
type state struct {
	head       git.Head
	inProgress string // a merge or the like
	// work and staged are the snapshot's two trees, sorted by path.
	work, staged []git.IndexEntry
	// held and unusual have what a tree cannot, and overrule it.
	held    map[string]heldFile
	unusual map[string]snapshot.Staging // conflicts, intents to add, and flags
	skipped []Skipped
	// withheld are the staged paths that are kept out of staged.
	withheld map[string]bool
}

// heldFile is a file that was read from the disk. It need not exist.
type heldFile struct {
	snapshot.File
	place   place
	changed bool // it was uncommitted work
	// cleaned is the blob that its filter made of it, if that was stored.
	cleaned string
}

// place says where a file's bytes are kept.
type place string

const (
	inGit         place = ""
	inStateFolder place = "state"
	asCRLF        place = "crlf" // they are the work tree's blob, with CRLF for each LF
	inLFS         place = "lfs"  // they are committed, and were not read
)

// behindPointer stands for the content that an LFS pointer names. It equals no
// file that has been read, not even the pointer.
func behindPointer(pointer git.Entry) snapshot.File {
	return snapshot.File{Entry: git.Entry{Mode: pointer.Mode, ID: string(inLFS) + ":" + pointer.ID}}
}

// files returns what is at each path.
func (st *state) files() map[string]snapshot.File {
	files := make(map[string]snapshot.File, len(st.work))
	for _, entry := range st.work {
		files[entry.Path] = snapshot.File{Entry: entry.Entry}
	}
	for path, held := range st.held {
		if held.Exists() {
			files[path] = held.File
		}
	}
	return files
}

// index returns the staging of each path.
func (st *state) index() map[string]snapshot.Staging {
	index := make(map[string]snapshot.Staging, len(st.staged))
	for _, entry := range st.staged {
		index[entry.Path] = snapshot.Staged(entry.Entry)
	}
	maps.Copy(index, st.unusual)
	return index
}

// load reads a snapshot's state back.
func (s Site) load(saved *Snapshot) (*state, error) {
	st, err := s.loadDetails(saved)
	if err != nil {
		return nil, err
	}
	indexCommit := saved.Commit + "^2"
	if saved.Head == "" {
		indexCommit = saved.Commit + "^1"
	}
	if st.staged, err = s.git().TreeEntries(indexCommit); err == nil {
		st.work, err = s.git().TreeEntries(saved.Commit)
	}
	if err = cmp.Or(err, st.checkPaths()); err != nil {
		return nil, damaged(saved, err)
	}
	if saved.format == 1 { // it lists only permissions beside the tree
		for _, entry := range st.work {
			if held, listed := st.held[entry.Path]; listed {
				held.Entry = entry.Entry
				st.held[entry.Path] = held
			}
		}
	}
	return st, nil
}

func damaged(saved *Snapshot, cause error) error {
	return fmt.Errorf("snapshot %s is damaged (%w); `coco history --snapshots` shows the others", saved.ID, cause)
}

// checkPaths refuses what git itself would not check out. A ref can be fetched from anywhere.
func (st *state) checkPaths() error {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(st.held)), maps.Keys(st.unusual))
	for _, entry := range slices.Concat(st.work, st.staged) {
		paths = append(paths, entry.Path)
	}
	for _, path := range paths {
		if !fs.ValidPath(strings.ToValidUTF8(path, "?")) || !snapshot.IsPath(strings.ToLower(path)) {
			return fmt.Errorf("it holds the path %q", path)
		}
	}
	return nil
}

// changedSince lists the files that differ from a snapshot's, and writes nothing.
func (s Site) changedSince(saved *Snapshot) ([]string, error) {
	then, err := s.load(saved)
	if err != nil {
		return nil, err
	}
	tree, err := s.lookToCapture()
	if err != nil {
		return nil, err
	}
	now, err := tree.inspect(nil)
	if err != nil {
		return nil, err
	}
	unheld := skippedSet(now.skipped())
	return slices.DeleteFunc(now.differingFiles(saved, then.files(), now.state().files()), func(path string) bool {
		return unheld[path] || workspace.IsBookkeeping(path)
	}), nil
}

// differingFiles lists the paths at which a snapshot's content or mode is not the capture's.
func (c *capture) differingFiles(saved *Snapshot, then, now map[string]snapshot.File) []string {
	paths := differing(then, now, func(a, b snapshot.File) bool { return a.Entry == b.Entry })
	if saved.format > 1 {
		return paths
	}
	// Format 1 holds a filtered file as git does, so only git can say that it is the same.
	return slices.DeleteFunc(paths, func(path string) bool {
		return c.conversions[path] >= git.Filtered && !c.dirty[path] && c.Indexed(path).Entry == then[path].Entry
	})
}

// differing lists, sorted, the paths at which two maps differ.
func differing[V any](a, b map[string]V, same func(V, V) bool) []string {
	var paths []string
	for path, value := range a {
		if !same(value, b[path]) {
			paths = append(paths, path)
		}
	}
	for path, value := range b {
		if other, inBoth := a[path]; !inBoth && !same(other, value) {
			paths = append(paths, path)
		}
	}
	return distinct(paths)
}

func sortedKeys[V any](set map[string]V) []string { return slices.Sorted(maps.Keys(set)) }

// within reports whether a set holds a path or a folder above it.
func within(set map[string]bool, path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if set[path[:end]] {
			return true
		}
	}
	return false
}
