package recovery

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"

	"coco/internal/git"
	"coco/internal/workspace"
)

// survey takes a picture of the work tree. It trusts the index for the files
// that git calls unchanged, and hashes the rest byte for byte.
type survey struct {
	Site
	repo  git.Repo
	store bool // write the blobs; otherwise nothing is written at all

	picture     *picture
	conventions git.Conventions
	toRead      map[string]bool // paths whose content must come from the disk
}

func (s Site) survey(repo git.Repo, include Include, store bool) (*picture, error) {
	v := &survey{Site: s, repo: repo, store: store, toRead: map[string]bool{}}
	v.picture = &picture{permissions: map[string]fs.FileMode{}, withheld: map[string]bool{}, inProgress: repo.InProgress()}
	var status []git.Change
	var closed []string
	var conversion func(string) git.Conversion
	var statusErr, indexErr error
	var both sync.WaitGroup
	both.Go(func() { status, closed, statusErr = repo.FullStatus() })
	both.Go(func() { conversion, indexErr = v.readIndex() })
	both.Wait()
	if err := cmp.Or(statusErr, indexErr); err != nil {
		return nil, err
	}
	for _, folder := range closed {
		v.skip(folder, unreadable)
	}
	if err := v.takeStatus(status, include); err != nil {
		return nil, err
	}
	if err := v.findConverted(conversion); err != nil {
		return nil, err
	}
	if err := v.readFiles(); err != nil {
		return nil, err
	}
	v.picture.skipped = sortedSkips(v.picture.skipped)
	left := skippedSet(v.picture.skipped)
	v.picture.changed = len(slices.DeleteFunc(pathsOf(v.counted(status)), func(path string) bool { return left[path] }))
	return v.picture, nil
}

func (v *survey) readIndex() (conversion func(string) git.Conversion, err error) {
	if v.picture.head, err = v.repo.Head(); err != nil {
		return nil, err
	}
	if v.conventions, err = v.repo.Conventions(); err != nil {
		return nil, err
	}
	entries, err := v.repo.IndexEntries()
	if err != nil {
		return nil, err
	}
	v.picture.index, v.picture.work = make(map[string]staging, len(entries)), make(map[string]git.Entry, len(entries))
	paths := make([]string, len(entries))
	for i, entry := range entries {
		staged := v.picture.index[entry.Path]
		staged.Stages[entry.Stage] = entry.Entry
		v.picture.index[entry.Path], v.picture.work[entry.Path], paths[i] = staged, entry.Entry, entry.Path
		// git would not report an edit to these. A sparse checkout's absent files are not deleted.
		if entry.AssumeUnchanged || (entry.SkipWorktree && v.lstat(entry.Path) != nil) {
			v.toRead[entry.Path] = true
		}
	}
	return v.repo.Conversions(v.conventions, paths)
}

func (v *survey) takeStatus(status []git.Change, include Include) error {
	guarded, err := v.guard(status, include, func(git.Change) bool { return true })
	if err != nil {
		return err
	}
	guarded = stillUnsaved(guarded, status)
	v.picture.skipped = append(v.picture.skipped, guarded...)
	left, secrets := skippedSet(guarded), map[string]bool{}
	for _, skip := range guarded {
		secrets[skip.Path] = skip.secret
	}
	for _, change := range status {
		intended, err := v.isIntended(change)
		if err != nil {
			return err
		}
		if intended {
			v.picture.index[change.Path] = staging{Intent: v.picture.work[change.Path].Mode}
			delete(v.picture.work, change.Path)
		}
		switch private := workspace.IsPrivate(change.Path); {
		case change.IsNew() && change.Staged == 'A' && (private || secrets[change.Path]):
			v.picture.withheld[change.Path] = true
			delete(v.picture.index, change.Path)
			delete(v.picture.work, change.Path)
		case private || left[change.Path]:
		case change.Repository:
			v.noteRepository(change)
		case change.Unstaged != '.':
			v.toRead[change.Path] = true
		case change.Staged != 'D':
			v.notePermissions(change.Path, v.picture.work[change.Path].Mode, v.lstat(change.Path))
		}
	}
	return nil
}

// isIntended recognises a path added with `git add -N`. Once its file is
// deleted, status shows it like a committed empty file.
func (v *survey) isIntended(change git.Change) (bool, error) {
	if change.Conflicted || change.Untracked || change.Unstaged != 'D' || change.Staged == 'A' || !git.IsEmptyBlob(v.picture.work[change.Path].ID) {
		return !change.Conflicted && change.Unstaged == 'A', nil
	}
	committed, err := v.repo.Holds(v.picture.head.Commit, change.Path)
	return !committed, err
}

func (v *survey) noteRepository(change git.Change) {
	if mode := v.picture.work[change.Path].Mode; mode != "" && mode != git.Submodule {
		v.toRead[change.Path] = true // a file stands, or stood, where a repository is or was
	} else if info := v.lstat(change.Path); info != nil && !info.IsDir() && change.Unstaged != '.' {
		v.toRead[change.Path] = true
		return
	}
	switch {
	case change.Untracked:
		v.skip(change.Path, "is a repository of its own")
	case change.InnerWork || change.Unstaged == 'M':
		v.skip(change.Path, "is a submodule with work of its own")
	}
}

func (v *survey) skip(path, reason string) {
	v.picture.skipped = append(v.picture.skipped, Skipped{Path: path, Reason: reason})
}

// pathsOf returns the distinct paths; status lists one that left the index but not the disk twice.
func pathsOf(changes []git.Change) []string {
	set := map[string]bool{}
	for _, change := range changes {
		set[change.Path] = true
	}
	return sortedKeys(set)
}
