package survey

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// ErrDamaged means that what was stored of the last look cannot be used.
var ErrDamaged = errors.New("the record of the last look is damaged")

// Marks are what a Tree knows besides its files, which is mostly git's side.
type Marks struct {
	Head        git.Head        `json:"head"`
	Operation   string          `json:"operation,omitempty"` // a merge or the like that is under way
	Merging     git.Merging     `json:"merging,omitempty"`
	Stashes     []string        `json:"stashes,omitempty"`
	Conventions git.Conventions `json:"conventions"`
	IndexName   string          `json:"index"`
	// Refs is the blob that lists the branches and tags.
	Refs string `json:"refs,omitempty"`

	IndexStamp   uint64 `json:"index_stamp"`
	ExcludeStamp uint64 `json:"exclude_stamp"`
	RefsStamp    uint64 `json:"refs_stamp,omitempty"`
	GitStamp     uint64 `json:"git_stamp,omitempty"`

	// IsBehind is set if some file may be NotYet, and IsFull if some may have found no room.
	IsBehind bool `json:"behind,omitempty"`
	IsFull   bool `json:"full,omitempty"`
}

func (m Marks) equal(other Marks) bool { return reflect.DeepEqual(m, other) }

// readGit brings the Marks up to date, and reports whether what is ignored or tracked may have changed.
func (s *survey) readGit() (recheck bool, err error) {
	if s.Retry && len(s.Only) == 0 {
		s.Tree.IsBehind, s.Tree.IsFull = false, false
	}
	if !s.inGit {
		if s.first {
			s.Tree.Conventions = git.Conventions{FileMode: true, Symlinks: true}
		}
		return false, nil
	}
	if recheck, err = s.readHeadAndIndex(); err != nil || s.Blobs == nil {
		return recheck, err
	}
	return recheck, s.readRefs()
}

func (s *survey) readHeadAndIndex() (recheck bool, err error) {
	marks, ws := &s.Tree.Marks, s.repo.Workspace()
	index := stampAt(filepath.Join(ws.GitDir, "index"))
	marks.IndexStamp = index.sum
	if index.sum != s.last.IndexStamp {
		s.IndexTime = index.time()
	}
	marks.ExcludeStamp = stampAt(ws.ExcludeFile()).sum
	marks.Operation, marks.Merging = s.repo.InProgress(), nil
	if marks.Operation != "" {
		marks.Merging = s.repo.Merging()
	}
	if marks.Stashes = s.repo.Stashes(); len(marks.Stashes) == 0 {
		marks.Stashes = nil // as it is read back
	}
	if marks.Head, err = s.repo.Head(); err != nil {
		return false, err
	}
	recheck = marks.ExcludeStamp != s.last.ExcludeStamp
	switch {
	case s.last.IndexName == "":
		return true, s.readStatus(snapshot.Options{})
	case marks.Head.Commit == s.last.Head.Commit && marks.IndexStamp == s.last.IndexStamp:
		return recheck, nil
	}
	moved, err := s.movedInGit()
	switch {
	case err != nil || (len(moved.paths) == 0 && !moved.all):
		return recheck, err
	case moved.all:
		return true, s.readStatus(snapshot.Options{Index: moved.entries})
	}
	if reading := s.plainStatus(moved); reading != nil {
		return recheck, s.takeStatus(reading, moved.paths)
	}
	return recheck, s.readStatus(snapshot.Options{Index: moved.entries, Paths: moved.paths})
}

// moves are the paths at which HEAD or the index has changed. After most commands they are few.
type moves struct {
	paths []string
	// all is set if they are so many that the status of all is as quick.
	all       bool
	entries   []git.IndexEntry     // the whole index
	committed map[string]git.Entry // what HEAD has now, where that has changed
}

// plainStatus spares a status after a `git add`, or a commit of files as they were last read.
// It vouches for no file on the disk, and is nil after anything else.
func (s *survey) plainStatus(moved moves) *snapshot.Reading {
	last, _ := s.lastIndex() // movedInGit has loaded it
	reading := snapshot.InFolder(s.root, s.last.Conventions)
	reading.Index = moved.entries
	for _, path := range moved.paths {
		entry, base := reading.Indexed(path), last.at(path).Base
		staging := snapshot.StagingOf(entry)
		// An empty blob may stand for `git add -N`.
		if staging != snapshot.Staged(entry.Entry) || entry.ID == "" || entry.ID == base || entry.Mode == git.Submodule || git.IsEmptyBlob(entry.ID) {
			return nil
		}
		inHead, isCommitted := moved.committed[path]
		file, _ := s.last.find(path)
		switch {
		case !isCommitted:
			reading.Staging[path] = staging
		case inHead != entry.Entry || file.ID != entry.ID || file.InCommit != "":
			return nil
		}
		reading.Changes = append(reading.Changes, git.Change{Path: path, InHead: git.Entry{ID: base}})
	}
	return reading
}

func (s *survey) movedInGit() (moves, error) {
	const maxPaths, maxPathBytes = 100, 16 << 10
	from, to := s.last.Head.Commit, s.Tree.Head.Commit
	var differences []git.Difference
	var notComparable error // one of them is no commit yet, or no longer
	var comparing sync.WaitGroup
	if from != to {
		comparing.Go(func() { differences, notComparable = s.repo.Differing(from, to) })
	}
	entries, err := s.repo.IndexEntries()
	last, lastErr := s.lastIndex()
	comparing.Wait()
	moved := moves{paths: last.differsFrom(entries, s.last.Conventions.Sparse), entries: entries, committed: map[string]git.Entry{}}
	for _, difference := range differences {
		moved.paths = append(moved.paths, difference.Path)
		moved.committed[difference.Path] = difference.To
	}
	slices.Sort(moved.paths)
	moved.paths = slices.Compact(moved.paths)
	moved.all = notComparable != nil || len(moved.paths) > maxPaths || len(strings.Join(moved.paths, " ")) > maxPathBytes
	return moved, cmp.Or(err, lastErr)
}

func (s *survey) readStatus(options snapshot.Options) error {
	reading, err := snapshot.Look(s.repo, options)
	if err != nil {
		return err
	}
	return s.takeStatus(reading, options.Paths)
}

// takeStatus brings the index up to date with a reading of some paths, or with none of all.
func (s *survey) takeStatus(reading *snapshot.Reading, paths []string) error {
	last, err := s.lastIndex()
	if err != nil {
		return err
	}
	s.status = &status{paths: paths, dirty: reading.Dirty()}
	lines := last.updated(reading, s.status)
	s.index = func() (index, error) { return lines, nil }
	if s.last.IndexName != "" {
		s.Staging = lines.since(last, paths)
	}
	s.Index = lines.encode()
	s.Tree.Conventions, s.Tree.IndexName = reading.Conventions, indexName(s.Index)
	return nil
}

// status is what git has said in this look.
type status struct {
	// paths are those that it was asked about; none means all. Both lists are sorted.
	paths, dirty []string
}

func (s *status) covers(path string) bool {
	if s == nil {
		return false
	}
	_, asked := slices.BinarySearch(s.paths, path)
	return asked || len(s.paths) == 0
}

func (s *status) coversAll() bool { return s != nil && len(s.paths) == 0 }

// isClean reports whether git has said that a file is as in HEAD, where its blob is base.
func (s *status) isClean(path, base string) bool {
	if base == "" || !s.covers(path) {
		return false
	}
	_, dirty := slices.BinarySearch(s.dirty, path)
	return !dirty
}

// revisit has the walk take up the few files that git was asked about. It reports
// whether one has joined or left the index in a way that changes what is watched.
func (s *survey) revisit() (recheck bool) {
	if s.status == nil {
		return false
	}
	last, _ := s.lastIndex() // readStatus has loaded both
	now, _ := s.index()
	for _, path := range s.status.paths {
		file, known := s.last.find(path)
		joined, left := now.has(path) && !last.has(path), last.has(path) && !now.has(path)
		recheck = recheck || (joined && (file.Ignored || s.last.ClosedAbove(path) != "")) || (left && !isGone(s.abs(path)))
		if known {
			s.last.folderOf(path).found.note(file.name, stampAt(s.abs(path)))
		}
	}
	return recheck
}
