package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"coco/internal/git"
	"coco/internal/workspace"
)

// Options adjust a Look.
type Options struct {
	// Paths limits the status to some files. With none it covers the whole work tree.
	Paths []string
	// Index spares listing the index again, if the caller has just done so.
	Index []git.IndexEntry
	// Meanwhile runs while git is still finding the status, once Head,
	// Conventions and Index are known.
	Meanwhile func(*Reading) error
}

// Reading is one look at a work tree.
type Reading struct {
	Head        git.Head
	InProgress  string // a merge or the like
	Conventions git.Conventions
	Changes     []git.Change
	// Index is the whole index, sorted.
	Index []git.IndexEntry
	// Staging holds the paths at which the index differs from HEAD or has a flag.
	Staging map[string]Staging
	// Files holds what Read has found on the disk.
	Files map[string]File
	// Odd holds the files and folders whose content cannot be had.
	Odd map[string]LeftOut

	// KeepsFolders has Rewrite leave the folders that it empties, and MayWriteGit
	// lets it put back the files of a repository that was held as plain files.
	KeepsFolders, MayWriteGit bool

	repo    git.Repo
	root    string
	flagged []git.IndexEntry
	folders map[string]bool // whether each is a real folder, reached through real folders
}

// InFolder is a Reading of any folder, which starts no git and knows of no
// change. It can Read and Rewrite.
func InFolder(root string, conventions git.Conventions) *Reading {
	return &Reading{
		Conventions: conventions, Staging: map[string]Staging{}, Files: map[string]File{}, Odd: map[string]LeftOut{},
		repo: git.Open(&workspace.Workspace{Root: root}), root: root, folders: map[string]bool{},
	}
}

// Look finds what differs from HEAD. It reads no file's content, and writes nothing.
func Look(repo git.Repo, options Options) (*Reading, error) {
	r := InFolder(repo.Workspace().Root, git.Conventions{})
	r.repo, r.InProgress, r.Index = repo, repo.InProgress(), options.Index
	var status git.Status
	var headErr, statusErr error
	var running sync.WaitGroup
	running.Go(func() { status, statusErr = repo.ReadStatus(options.Paths...) })
	r.Head, headErr = repo.Head()
	indexErr := r.readIndex()
	if indexErr == nil && options.Meanwhile != nil {
		indexErr = options.Meanwhile(r)
	}
	running.Wait()
	if err := cmp.Or(statusErr, headErr, indexErr); err != nil {
		return nil, err
	}
	r.Changes = status.Changes
	for _, folder := range status.Closed {
		r.Odd[folder] = Unreadable
	}
	for _, change := range r.Changes {
		r.noteRepository(change)
	}
	return r, r.readStaging()
}

// readIndex finds git's settings, and the entries that `git status` passes over.
func (r *Reading) readIndex() error {
	var err error
	if r.Conventions, err = r.repo.Conventions(); err != nil {
		return err
	}
	if r.Index == nil {
		if r.Index, err = r.repo.IndexEntries(); err != nil {
			return err
		}
	}
	for _, entry := range r.Index {
		if (entry.AssumeUnchanged || entry.SkipWorktree) && !r.OutsideCheckout(entry) {
			r.flagged = append(r.flagged, entry)
		}
	}
	return nil
}

// Indexed returns a path's first line in Index, or the zero entry.
func (r *Reading) Indexed(path string) git.IndexEntry {
	at, found := slices.BinarySearchFunc(r.Index, path, func(entry git.IndexEntry, path string) int { return cmp.Compare(entry.Path, path) })
	if !found {
		return git.IndexEntry{}
	}
	return r.Index[at]
}

// OutsideCheckout reports whether a sparse checkout leaves an entry off the
// disk. Such a file is not deleted.
func (r *Reading) OutsideCheckout(entry git.IndexEntry) bool {
	return entry.SkipWorktree && r.Conventions.Sparse && r.Lstat(entry.Path) == nil
}

func (r *Reading) noteRepository(change git.Change) {
	if !change.Repository || !r.isFolder(change.Path) {
		return
	}
	switch {
	case change.Untracked:
		r.Odd[change.Path] = Repository
	case change.InnerWork || change.Unstaged == 'M':
		r.Odd[change.Path] = Submodule
	}
}

// Dirty lists, sorted, the paths at which the disk may differ from HEAD: those
// that git names, and those that it has been told not to look at.
func (r *Reading) Dirty() []string {
	dirty := make(map[string]bool, len(r.Changes))
	for _, change := range r.Changes {
		wasFile := change.InIndex[0].Mode != "" && change.InIndex[0].Mode != git.Submodule
		if !change.Repository || wasFile || !r.isFolder(change.Path) {
			dirty[change.Path] = true
		}
	}
	for _, entry := range r.flagged {
		if entry.Mode != git.Submodule {
			dirty[entry.Path] = true
		}
	}
	return slices.Sorted(maps.Keys(dirty))
}
