package survey

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/snapshot"
)

// The reasons for not knowing what a path holds, beside those of packages snapshot and store.
const (
	TooLarge    snapshot.LeftOut = "is over the size limit"
	TooMany     snapshot.LeftOut = "is over the limit on the count of files"
	NotYet      snapshot.LeftOut = "is waiting for its first copy"
	Rebuildable snapshot.LeftOut = "can be rebuilt"
	Excluded    snapshot.LeftOut = "is excluded by a setting"
	LongLog     snapshot.LeftOut = "is a long log"
	Linked      snapshot.LeftOut = "is a submodule or another worktree"
	Home        snapshot.LeftOut = "is a home folder, of which only what git tracks and what a call names is held"
)

// IsDispensable reports whether a reason is that nobody would miss the content.
func IsDispensable(reason snapshot.LeftOut) bool { return reason == Rebuildable || reason == LongLog }

// Version is a path at one moment: some bytes, nothing, or unknown for a reason.
type Version struct {
	snapshot.File
	Size  int64  `json:"size,omitempty"`
	Inode uint64 `json:"inode,omitempty"`
	// Base is the path's blob in HEAD, and Staged that in the index if it is another.
	Base   string `json:"base,omitempty"`
	Staged string `json:"staged,omitempty"`
	// Committed is set if HEAD holds the file as it is.
	Committed bool `json:"committed,omitempty"`
	// InCommit is set for a committed file that was never read, as git is known to have its
	// bytes. The ID is then git's, which for a file of Git LFS is that of the pointer.
	InCommit string `json:"in_commit,omitempty"`
	Ignored  bool   `json:"ignored,omitempty"`
	// LeftOut is why its content is unknown. It then has no ID, and only its Stamp tells it from a later one.
	LeftOut snapshot.LeftOut `json:"left_out,omitempty"`
	Stamp   uint64           `json:"stamp,omitempty"`
}

// UnknownFolder is a whole folder whose content is unknown.
func UnknownFolder(reason snapshot.LeftOut, inode uint64) Version {
	return Version{File: snapshot.File{Entry: git.Entry{Mode: git.Submodule}}, LeftOut: reason, Inode: inode}
}

// IsFolder is true of an UnknownFolder.
func (v Version) IsFolder() bool { return v.Mode == git.Submodule }

// IsRepository is true of a folder that is a repository of its own.
func (v Version) IsRepository() bool { return v.LeftOut == snapshot.Repository || v.LeftOut == Linked }

// Same reports whether two versions are known to have the same bytes and mode.
func (v Version) Same(other Version) bool { return v.SameBytes(other) && v.Perm == other.Perm }

// SameBytes is Same without the permissions.
func (v Version) SameBytes(other Version) bool {
	if v.LeftOut != "" || other.LeftOut != "" {
		return false
	}
	return v.ID == other.ID && (v.Mode == git.Symlink) == (other.Mode == git.Symlink)
}

// Read takes one file's version from the disk, whatever a Tree says of it.
func Read(reading *snapshot.Reading, name string, keep snapshot.Keep) (Version, error) {
	err := reading.Read([]string{name}, keep)
	version := Version{File: reading.Files[name], LeftOut: reading.Odd[name]}
	info := reading.Lstat(name)
	if info != nil && !info.IsDir() {
		version.Size, version.Inode = info.Size(), disk.FactsOf(info).Inode
	}
	if version.LeftOut != "" {
		version.File = snapshot.File{Entry: git.Entry{Mode: git.Regular}}
	}
	return version, err
}

// Change is a file that was made, changed or deleted.
type Change struct {
	// Path is a name in the place, or for a file that a call named elsewhere, an absolute path.
	Path   snapshot.Path `json:"path"`
	Before Version       `json:"before,omitzero"`
	After  Version       `json:"after,omitzero"`
	// Doubt says why the step's author may not be the one who made it.
	Doubt string `json:"doubt,omitempty"`
	// Incidental is set for a log, a cache or the like. It is kept and brought back,
	// but is not what anyone means by "the files that changed".
	Incidental bool `json:"incidental,omitempty"`
	// Glanced is set if it is known only because its path was passed to a program.
	Glanced bool `json:"glanced,omitempty"`
	// Time is when the file was last written, or the latest at which it can have been deleted. It is zero if unknown.
	Time time.Time `json:"-"`
}

// IsDeletion reports whether the file is gone.
func (c Change) IsDeletion() bool { return c.Before.Exists() && !c.After.Exists() }

// IsCreation reports whether the file is new.
func (c Change) IsCreation() bool { return !c.Before.Exists() && c.After.Exists() }

// IsIgnored reports whether git ignored the file on either side.
func (c Change) IsIgnored() bool { return c.Before.Ignored || c.After.Ignored }

// Sort puts changes in the order of their paths.
func Sort(changes []Change) {
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Move is a file or a folder that was renamed, and whose content was not held.
type Move struct {
	From snapshot.Path `json:"from"`
	To   snapshot.Path `json:"to"`
}

// FolderChange is a folder that was made, removed or given other permissions. A mode of zero is no folder.
type FolderChange struct {
	Path   snapshot.Path `json:"path"`
	Before fs.FileMode   `json:"before"`
	After  fs.FileMode   `json:"after,omitempty"`
}

// Restaging is a path whose entry in the index changed.
type Restaging struct {
	Path   snapshot.Path    `json:"path"`
	Before snapshot.Staging `json:"before,omitzero"`
	After  snapshot.Staging `json:"after,omitzero"`
	// WasStaged is set if Before differed from the HEAD of its time.
	WasStaged bool `json:"was_staged,omitempty"`
}

// RefChange is a branch or a tag that was made, moved or deleted.
type RefChange struct {
	Name   string `json:"name"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}
