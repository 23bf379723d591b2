package recovery

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	v.picture = &picture{permissions: map[string]fs.FileMode{}, inProgress: repo.InProgress()}
	var status []git.Change
	var conversion func(string) git.Conversion
	var statusErr, indexErr error
	var both sync.WaitGroup
	both.Go(func() { status, statusErr = repo.Status() })
	both.Go(func() { conversion, indexErr = v.readIndex() })
	both.Wait()
	if err := cmp.Or(statusErr, indexErr); err != nil {
		return nil, err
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
	var fresh []string
	for _, change := range status {
		intended, err := v.isIntended(change)
		if err != nil {
			return err
		}
		if intended {
			v.picture.index[change.Path] = staging{Intent: v.picture.work[change.Path].Mode}
			delete(v.picture.work, change.Path)
		}
		switch {
		case workspace.IsPrivate(change.Path):
		case change.Repository:
			v.noteRepository(change)
		case change.Untracked || intended:
			fresh = append(fresh, change.Path)
		case change.Unstaged != '.':
			v.toRead[change.Path] = true
		case change.Staged != 'D':
			v.notePermissions(change.Path, v.picture.work[change.Path].Mode, v.lstat(change.Path))
		}
	}
	guarded := v.guard(fresh, include)
	v.picture.skipped = append(v.picture.skipped, guarded...)
	left := skippedSet(guarded)
	for _, path := range fresh {
		if !left[path] {
			v.toRead[path] = true
		}
	}
	v.picture.changed = len(slices.DeleteFunc(pathsOf(v.counted(status)), func(path string) bool { return left[path] }))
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

// findConverted adds the files that git calls unchanged although their bytes
// are not their blob's, as with CRLF on disk and LF in git. That changes the size.
func (v *survey) findConverted(conversion func(string) git.Conversion) error {
	var paths, ids []string
	var onDisk []int64
	for path, entry := range v.picture.work {
		if v.toRead[path] || conversion(path) != git.Converted || workspace.IsPrivate(path) {
			continue
		}
		if info, err := os.Lstat(v.Workspace.Abs(path)); err == nil && info.Mode().IsRegular() {
			paths, ids, onDisk = append(paths, path), append(ids, entry.ID), append(onDisk, info.Size())
		}
	}
	sizes, err := v.repo.Sizes(ids)
	if err != nil {
		return err
	}
	for i, path := range paths {
		if sizes[i] != onDisk[i] {
			v.toRead[path] = true
		}
	}
	return nil
}

func (v *survey) readFiles() error {
	paths := sortedKeys(v.toRead)
	if len(paths) == 0 {
		return nil
	}
	conversion, err := v.repo.Conversions(v.conventions, paths)
	if err != nil {
		return err
	}
	batches := map[bool][]string{} // by whether they go through a filter
	for _, path := range paths {
		indexed := v.picture.work[path]
		switch info := v.lstat(path); {
		case info != nil && info.IsDir() && indexed.Mode == git.Submodule:
		case info == nil || info.IsDir():
			delete(v.picture.work, path)
		case info.Mode()&fs.ModeSymlink != 0:
			if err := v.readSymlink(path); err != nil {
				return err
			}
		case !info.Mode().IsRegular() || !isReadable(v.Workspace.Abs(path)):
			v.skip(path, "cannot be read")
		default:
			mode := v.modeOf(info, indexed.Mode)
			v.picture.work[path] = git.Entry{Mode: mode}
			v.notePermissions(path, mode, info)
			filtered := conversion(path) == git.Filtered
			batches[filtered] = append(batches[filtered], path)
		}
	}
	for filtered, batch := range batches {
		ids, err := v.repo.HashFiles(batch, git.Hashing{Store: v.store, Filtered: filtered})
		if err != nil {
			return err
		}
		for i, path := range batch {
			v.picture.work[path] = git.Entry{Mode: v.picture.work[path].Mode, ID: ids[i]}
		}
	}
	return nil
}

func (v *survey) readSymlink(path string) error {
	target, err := os.Readlink(v.Workspace.Abs(path))
	if err != nil {
		return err
	}
	id, err := v.repo.HashText(filepath.ToSlash(target), v.store)
	v.picture.work[path] = git.Entry{Mode: git.Symlink, ID: id}
	return err
}

func (v *survey) modeOf(info fs.FileInfo, indexed git.Mode) git.Mode {
	switch {
	case indexed == git.Symlink && !v.conventions.Symlinks, indexed == git.Executable && !v.conventions.FileMode:
		return indexed
	case v.conventions.FileMode && info.Mode()&0o100 != 0:
		return git.Executable
	default:
		return git.Regular
	}
}

func (v *survey) notePermissions(path string, mode git.Mode, info fs.FileInfo) {
	if info != nil && info.Mode().IsRegular() && info.Mode().Perm() != usualPermissions(mode) {
		v.picture.permissions[path] = info.Mode().Perm()
	}
}

// lstat describes what is at a work-tree path: nil if nothing is, or if it is
// only reached through a symlinked folder, which git does not follow.
func (s Site) lstat(path string) fs.FileInfo {
	info, err := os.Lstat(s.Workspace.Abs(path))
	if err != nil {
		return nil
	}
	for _, folder := range parents(path) {
		if above, err := os.Lstat(s.Workspace.Abs(folder)); err != nil || !above.IsDir() {
			return nil
		}
	}
	return info
}

func isReadable(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrPermission)
}

// pathsOf returns the distinct paths; status lists one that left the index but not the disk twice.
func pathsOf(changes []git.Change) []string {
	set := map[string]bool{}
	for _, change := range changes {
		set[change.Path] = true
	}
	return sortedKeys(set)
}
