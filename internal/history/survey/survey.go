// Package survey finds what has changed in a work tree since it was last looked at.
//
// Two runs of `git status` round every command would be too slow, so a Tree
// remembers the stamp of every file and folder. Take compares the stamps with the
// disk, lists only the folders that changed, and reads only the files that did.
// git is asked whether a new name is ignored, and for the status only when HEAD
// or the index's entries have moved.
package survey

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"
	"time"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// Version is a path at one moment. It is nothing unless it Exists.
type Version struct {
	snapshot.File
	Size int64 `json:"size,omitempty"`
	// Base is the path's blob in HEAD, and Staged that in the index if it is another.
	Base   string `json:"base,omitempty"`
	Staged string `json:"staged,omitempty"`
	// Committed is set if HEAD holds the file as it is.
	Committed bool `json:"committed,omitempty"`
	// InCommit is set for a committed file that was never read. Its ID is then
	// git's, which filters and line endings can make differ from that of its bytes.
	InCommit string `json:"in_commit,omitempty"`
	Ignored  bool   `json:"ignored,omitempty"`
	// LeftOut is why its bytes were not kept. It then has no ID.
	LeftOut snapshot.LeftOut `json:"left_out,omitempty"`
}

// Same reports whether two versions are known to have the same bytes and mode.
func (v Version) Same(other Version) bool { return v.SameBytes(other) && v.Perm == other.Perm }

// SameBytes is Same without the permissions.
func (v Version) SameBytes(other Version) bool {
	return v.ID == other.ID && v.LeftOut == "" && other.LeftOut == "" && (v.Mode == git.Symlink) == (other.Mode == git.Symlink)
}

// IsFolder is true of a whole folder that was left out.
func (v Version) IsFolder() bool { return v.Mode == git.Submodule }

// Change is a file that was made, changed or deleted.
type Change struct {
	Path   snapshot.Path `json:"path"`
	Before Version       `json:"before,omitzero"`
	After  Version       `json:"after,omitzero"`
	// Time is when the file was last written, or the latest at which it can have been deleted.
	Time time.Time `json:"-"`
}

// Sort puts changes in the order of their paths.
func Sort(changes []Change) {
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Restaging is a path whose entry in the index changed.
type Restaging struct {
	Path   snapshot.Path    `json:"path"`
	Before snapshot.Staging `json:"before,omitzero"`
	After  snapshot.Staging `json:"after,omitzero"`
	// WasStaged is set if Before differed from the HEAD of its time.
	WasStaged bool `json:"was_staged,omitempty"`
}

// FolderChange is a folder that was removed or given other permissions.
type FolderChange struct {
	Path   snapshot.Path `json:"path"`
	Before fs.FileMode   `json:"before"`
	After  fs.FileMode   `json:"after,omitempty"` // zero if it was removed
}

// Options say what to keep, and where.
type Options struct {
	// Keep stores a file's bytes. With none, files are only hashed.
	Keep snapshot.Keep
	// Holds reports whether a blob is stored already.
	Holds func(id string) bool
	// Fits reports whether there is room for so many bytes more.
	Fits func(size int64) bool
	// LastIndex returns the Index of the last Result that had one.
	LastIndex func() ([]byte, error)

	MaxFileBytes int64
	// MaxFiles bounds the new files that one look reads, and those in one untracked folder.
	MaxFiles int
	// Skip is a folder in the work tree to pass over.
	Skip string
	// Also lists files that may have come and gone since the last look, for Result.Covers.
	Also []string
	// Only limits the look to the folders above some files, and those in Also. What
	// has changed elsewhere is left for the next look.
	Only []string
	// Recheck asks again what is ignored, as git's settings may have changed.
	Recheck bool
	// TrackedOnly is for a home folder that is a repository of dotfiles.
	TrackedOnly bool
	// NoGit is set when the repository is gone.
	NoGit bool
}

// Result is what a look found.
type Result struct {
	Tree    *Tree
	Files   []Change
	Staging []Restaging
	Folders []FolderChange
	// Covers has each of Options.Also that is watched, with the Time that the last look knew.
	Covers map[string]Change
	// IndexTime is when the index was written, if that was since the last look.
	IndexTime time.Time
	// Index is the index, to be stored under Tree.IndexName; nil if it is as before.
	Index []byte
	// WorthSaving is false if the last Tree will do as well for the next look.
	WorthSaving bool
}

// survey is one look under way.
type survey struct {
	Options
	Result
	repo  git.Repo
	root  string
	began time.Time
	last  *Tree
	first bool

	lastIndex func() (index, error)
	index     func() (index, error)
	status    *status // nil unless git was asked
	ignores   *git.Ignores
	stale     []staleFile
}

// Take looks at the work tree at root. With no last Tree it reports no change.
func Take(root string, repo git.Repo, last *Tree, options Options) (*Result, error) {
	s := &survey{Options: options, repo: repo, root: root, began: time.Now(), last: last, first: last == nil}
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
	top := place{recheck: s.revisit() || recheck}
	if s.TrackedOnly {
		top.closed = untracked
	}
	s.Tree.top, err = s.walk(s.last.top, top)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.compareAll, s.readStale, s.keepStaged, s.findCovered} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if s.first {
		s.Files, s.Staging = nil, nil
	}
	s.WorthSaving = s.WorthSaving || s.first || s.ignores.Asked() || len(s.Files)+len(s.Folders) > 0 || !s.Tree.equal(s.last.Marks)
	return &s.Result, nil
}

func (s *survey) findCovered() error {
	s.Covers = map[string]Change{}
	for _, path := range s.Also {
		before, was := s.last.find(path)
		after, is := s.Tree.find(path)
		if !was && !s.Tree.wouldWatch(path) {
			continue
		}
		if !was && !is && !s.NoGit {
			ignored, err := s.ignores.Among([]string{path})
			if err != nil {
				return err
			}
			if len(ignored) > 0 {
				continue
			}
		}
		s.Covers[path] = Change{Path: snapshot.Path(path), Before: before.Version, After: after.Version, Time: time.Unix(0, before.stamp.changed)}
	}
	return nil
}
