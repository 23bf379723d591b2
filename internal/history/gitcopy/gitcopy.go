// Package gitcopy keeps a second git folder beside a repository's own, so that
// commits, branches and stashes outlive `git gc` and `rm -rf .git`.
//
// git never rewrites an object's file, so hard links hold the objects and take no
// room until git deletes its own. On another disk, packs of what is new stand in for
// them. The few other files are copied, and are as the last Update found them.
package gitcopy

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	// notesDir has what the copy knows of itself, and is never put back.
	notesDir = "coco-copy"
	// packedFile lists the commits that are held in packs. It exists only on another disk.
	packedFile = notesDir + "/packed"
	// partialFile exists if the commits that a remote has were left to it.
	partialFile = notesDir + "/partial"
)

// Copy is the copy of one repository's git folder, which all its work trees share.
type Copy struct{ Dir string }

func (c Copy) path(name string) string { return filepath.Join(c.Dir, filepath.FromSlash(name)) }

// Exists reports whether git can read it.
func (c Copy) Exists() bool { return workspace.Exists(c.path("HEAD")) }

// IsPartial reports whether it lacks the commits that a remote has.
func (c Copy) IsPartial() bool { return workspace.Exists(c.path(partialFile)) }

// Repo reads the copy.
func (c Copy) Repo() git.Repo { return git.OpenFolder(c.Dir) }

func (c Copy) exclusively(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(c.path(notesDir), 0o700); err != nil {
		return err
	}
	notes, err := workspace.OpenPrivate(c.path(notesDir))
	if err != nil {
		return err
	}
	defer notes.Close()
	unlock, err := notes.LockWithin(ctx, "lock")
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// Update brings the copy up to date. Unless it is thorough, it leaves for later what
// no commit depends on, such as reflogs and hooks. One that is cut short goes on next time.
func (c Copy) Update(ctx context.Context, repo git.Repo, thorough bool) error {
	return c.exclusively(ctx, func() error {
		u := updater{Copy: c, ctx: ctx, source: repo.Workspace().CommonDir, thorough: thorough}
		err := errOtherDisk
		if !workspace.Exists(c.path(packedFile)) {
			err = u.linkObjects()
		}
		if errors.Is(err, errOtherDisk) {
			_, err = c.packNew(repo.WithContext(ctx), nil)
		}
		if err != nil {
			return err
		}
		return u.copyFolder(".") // after the objects, so that no ref leads to one that is missing
	})
}

// updater is one Update under way.
type updater struct {
	Copy
	ctx      context.Context
	source   string
	thorough bool
}

func (u updater) original(name string) string {
	return filepath.Join(u.source, filepath.FromSlash(name))
}

// isCopied reports whether a name in the git folder is one to copy now.
func (u updater) isCopied(name string, isFolder bool) bool {
	const (
		never  text.Words = "objects lfs annex modules coco/tmp " + notesDir
		always text.Words = "refs reftable worktrees rebase-merge rebase-apply sequencer"
		stash  text.Words = "logs logs/refs logs/refs/stash"
	)
	top, _, isBelow := strings.Cut(name, "/")
	switch {
	case never.Has(name), strings.HasSuffix(name, ".lock"):
		return false
	case u.thorough, always.Has(top), stash.Has(name):
		return true
	default:
		return !isFolder && !isBelow
	}
}

func (u updater) copyFolder(name string) error {
	entries, err := os.ReadDir(u.original(name))
	if err != nil {
		return ignoreGone(err)
	}
	if err := os.MkdirAll(u.path(name), 0o700); err != nil {
		return err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		inner := strings.TrimPrefix(name+"/"+entry.Name(), "./")
		present[entry.Name()] = true
		switch {
		case u.ctx.Err() != nil:
			return u.ctx.Err()
		case !u.isCopied(inner, entry.IsDir()):
		case entry.IsDir():
			err = u.copyFolder(inner)
		case entry.Type().IsRegular():
			err = u.copyFile(inner)
		case entry.Type()&fs.ModeSymlink != 0:
			err = copySymlink(u.original(inner), u.path(inner))
		}
		if err != nil {
			return err
		}
	}
	u.dropOthers(name, present)
	return nil
}

// dropOthers removes what git has removed. A worktree's own folder stays, as undo may want it.
func (u updater) dropOthers(folder string, present map[string]bool) {
	entries, _ := os.ReadDir(u.path(folder)) // it has just been made
	for _, entry := range entries {
		name := strings.TrimPrefix(folder+"/"+entry.Name(), "./")
		isWorktrees := name == "worktrees" || folder == "worktrees"
		if !present[entry.Name()] && !isWorktrees && u.isCopied(name, entry.IsDir()) {
			_ = os.RemoveAll(u.path(name)) // the next update tries again
		}
	}
}

func (u updater) copyFile(name string) error {
	original, err := os.Lstat(u.original(name))
	if err != nil {
		return ignoreGone(err)
	}
	held, err := os.Lstat(u.path(name))
	if err == nil && held.Size() == original.Size() && held.ModTime().Equal(original.ModTime()) && !wasCopiedInTick(held) {
		return nil
	}
	if err == nil && held.IsDir() {
		_ = os.RemoveAll(u.path(name)) // a branch has taken the name of a folder of branches
	}
	return ignoreGone(copyWhole(u.original(name), u.path(name), original))
}

// tick is how long two writes may share one time on a disk.
const tick = 20 * time.Millisecond

// wasCopiedInTick recognises a copy made so soon after a write that another may have gone unnoticed.
func wasCopiedInTick(held fs.FileInfo) bool {
	return disk.HasChangeTime && disk.ChangeTime(held).Sub(held.ModTime()) < tick
}

// copyWhole keeps the mode and the time, by which coco knows a worktree again.
func copyWhole(from, to string, original fs.FileInfo) error {
	draft := filepath.Join(filepath.Dir(to), workspace.DraftName())
	if err := disk.Copy(from, draft); err != nil {
		return err
	}
	err := errors.Join(os.Chtimes(draft, time.Time{}, original.ModTime()), os.Chmod(draft, original.Mode().Perm()))
	if err == nil {
		err = disk.Rename(draft, to)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

func copySymlink(from, to string) error {
	target, err := os.Readlink(from)
	if held, _ := os.Readlink(to); err != nil || held == target {
		return ignoreGone(err)
	}
	_ = os.RemoveAll(to)
	return os.Symlink(target, to)
}

// ignoreGone passes over what git has deleted since it was listed, and what is not this user's to read.
func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}
