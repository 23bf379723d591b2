// Package survey finds what has changed in a folder since it was last looked at.
//
// Two runs of `git status` round every command would be too slow, so a Tree
// remembers the stamp of every file and folder. Take compares the stamps with the
// disk, lists only the folders that changed, and reads only the files that did.
// If the folder is a work tree, git is asked whether a new name is ignored, and
// for the status only when HEAD or the index's entries have moved.
package survey

import (
	"context"
	"sync"
	"time"

	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/snapshot"
)

// Options say what to keep, and where.
type Options struct {
	// Blobs keeps the files' bytes. With none, files are only hashed.
	Blobs *store.Store
	// LastIndex returns the Index of the last Result that had one.
	LastIndex func() ([]byte, error)

	MaxFileBytes int64
	// Reserve is the room in Blobs that large untracked files leave for new work.
	Reserve int64
	// MaxFiles bounds the files in a folder that git does not track.
	MaxFiles int
	// Includes and Excludes say what the settings ask for. A folder's path ends in a slash.
	Includes, Excludes func(path string) bool
	// Skip is a folder to pass over.
	Skip string
	// TrackedOnly is for a home folder, which is too large and too private to be held whole.
	TrackedOnly bool

	// Budget bounds the reading. What is past it is NotYet.
	Budget Budget
	// Retry takes up again the files whose content is unknown, and Copied has those that were read meanwhile.
	Retry  bool
	Copied map[string]Version
	// Recheck asks again what is ignored or left out, as the settings may have changed.
	Recheck bool

	// Also lists files that may have come and gone since the last look, for Result.Covers.
	Also []string
	// Only limits the look to the folders above some files, and those in Also. What
	// has changed elsewhere is left for the next look.
	Only []string
	// Clock is the time by which the disk's times go.
	Clock func() time.Time
}

// Budget is how much one look may read.
type Budget struct {
	Files int
	Bytes int64
	// Time ends the reading, somewhat before the look's own context would end the look.
	Time context.Context
}

// Result is what a look found.
type Result struct {
	Tree    *Tree
	Files   []Change
	Staging []Restaging
	Folders []FolderChange
	Refs    []RefChange
	// Covers has each of Options.Also that is watched, with the Time that the last look knew.
	Covers map[string]Change
	// IndexTime is when the index was written, if that was since the last look.
	IndexTime time.Time
	// Index is the index, to be stored under Tree.IndexName; nil if it is as before.
	Index []byte
	// Stirred is set if any file or folder was written since the last look, even to no lasting effect.
	Stirred bool
	// GitStirred is set if git's folder may have been.
	GitStirred bool
	// WorthSaving is false if the last Tree will do as well for the next look.
	WorthSaving bool
}

// survey is one look under way.
type survey struct {
	Options
	Result
	repo  git.Repo
	root  string
	inGit bool
	began time.Time
	last  *Tree
	first bool

	lastIndex func() (index, error)
	index     func() (index, error)
	status    *status // nil unless git was asked
	ignores   *git.Ignores
	stale     []staleFile
}

// Take looks at the folder of a repository, which need not be in git. With no last Tree it reports no change.
func Take(repo git.Repo, last *Tree, options Options) (*Result, error) {
	ws := repo.Workspace()
	s := &survey{Options: options, repo: repo, root: ws.Root, inGit: ws.InGit(), began: options.Clock(), last: last, first: last == nil}
	if s.first {
		s.last = &Tree{}
	}
	s.Tree = &Tree{Marks: s.last.Marks}
	s.lastIndex = sync.OnceValues(s.loadIndex)
	s.index = s.lastIndex
	s.ignores = repo.Ignores()
	defer s.ignores.Close()

	var probing sync.WaitGroup
	probing.Go(s.probe)
	recheck, err := s.readGit()
	probing.Wait()
	if err != nil {
		return nil, err
	}
	top := spot{recheck: s.revisit() || recheck || s.Recheck}
	if s.TrackedOnly {
		top.closed = Home
	}
	if s.Tree.top, err = s.walk(s.last.top, top); err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.compareAll, s.readStale, s.keepStaged} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	s.findCovered()
	if s.first {
		s.Files, s.Staging, s.Folders, s.Refs = nil, nil, nil, nil
	}
	hasChanges := len(s.Files)+len(s.Folders) > 0 || !s.Tree.equal(s.last.Marks)
	s.WorthSaving = s.WorthSaving || s.first || s.ignores.Asked() || hasChanges
	return &s.Result, nil
}

func (s *survey) findCovered() {
	s.Covers = map[string]Change{}
	for _, path := range s.Also {
		before, was := s.last.find(path)
		after, _ := s.Tree.find(path)
		if was || s.Tree.Watches(path) {
			s.Covers[path] = Change{Path: snapshot.Path(path), Before: before.Version, After: after.Version, Time: before.stamp.time()}
		}
	}
}
