package gitcopy

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

var errOtherDisk = errors.New("the objects cannot be linked")

// maxWholeBytes is the largest repository whose pushed commits are copied to another disk too.
const maxWholeBytes = 64 << 20

func (u updater) linkObjects() error {
	entries, err := os.ReadDir(u.original("objects"))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if len(entry.Name()) == 2 || entry.Name() == "pack" {
			if err := u.linkFolder("objects/" + entry.Name()); err != nil {
				return err
			}
		}
	}
	if workspace.Exists(u.original("objects/info/alternates")) {
		if err := errors.Join(os.MkdirAll(u.path("objects/info"), 0o700), u.copyFile("objects/info/alternates")); err != nil {
			return err
		}
	}
	if u.thorough {
		return u.linkLFS()
	}
	return nil
}

// linkLFS holds the content of Git LFS, which is as unchanging as git's own.
func (u updater) linkLFS() error {
	folders, _ := fs.Glob(os.DirFS(u.source), "lfs/objects/*/*") // the pattern is sound
	for _, folder := range folders {
		if err := u.linkFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

// linkFolder gives the copy's folder the time of the original once it has all in it, and so knows it next time.
func (u updater) linkFolder(name string) error {
	original, err := os.Lstat(u.original(name))
	if err != nil {
		return ignoreGone(err)
	}
	if held, err := os.Lstat(u.path(name)); err == nil && held.ModTime().Equal(original.ModTime()) {
		return nil
	}
	isSettled := time.Since(original.ModTime()) > tick
	entries, err := os.ReadDir(u.original(name))
	if err != nil {
		return ignoreGone(err)
	}
	if err := os.MkdirAll(u.path(name), 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := u.link(name + "/" + entry.Name()); err != nil {
			return err
		}
	}
	mark := original.ModTime()
	if !isSettled {
		mark = mark.Add(-time.Hour)
	}
	return os.Chtimes(u.path(name), time.Time{}, mark)
}

func (u updater) link(name string) error {
	const ofPacks text.Words = ".pack .idx .promisor .mtimes"
	base := filepath.Base(name)
	isObject := strings.Trim(base, "0123456789abcdef") == "" || (ofPacks.Has(filepath.Ext(base)) && !text.HasAnyPrefix(base, "tmp", "."))
	if !isObject {
		return nil
	}
	if err := u.ctx.Err(); err != nil {
		return err
	}
	err := os.Link(u.original(name), u.path(name))
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errOtherDisk // or one that has no links
}

// tipsOf lists the commits that a repository's own refs, stashes and HEAD are at, and those of its remotes.
func tipsOf(repo git.Repo) (own, remote []string, err error) {
	tips, err := repo.Tips()
	head, _ := repo.Head() // a broken one holds nothing
	own = append(repo.Stashes(), head.Commit)
	for name, id := range tips {
		if strings.HasPrefix(name, git.RemotePrefix) {
			remote = append(remote, id)
		} else {
			own = append(own, id)
		}
	}
	return distinct(own), distinct(remote), err
}

func distinct(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// packNew packs the commits that have come since the last pack, and some more.
func (c Copy) packNew(repo git.Repo, more []string) (prefix string, err error) {
	own, remote, err := tipsOf(repo)
	if err != nil {
		return "", err
	}
	listed, _ := os.ReadFile(c.path(packedFile)) // before the first pack there is none
	packed := strings.Fields(string(listed))
	wanted, had := distinct(slices.Concat(own, remote, more)), slices.Clone(packed)
	if c.IsPartial() || (len(remote) > 0 && len(packed) == 0 && packBytes(repo.Workspace().CommonDir) > maxWholeBytes) {
		had = append(had, remote...)
		if err := os.WriteFile(c.path(partialFile), nil, 0o600); err != nil {
			return "", err
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(wanted), func(id string) bool { return slices.Contains(had, id) })
	if len(fresh) > 0 {
		repo = repo.Borrowing(c.Dir)
		if had, err = repo.Having(had); err != nil {
			return "", err
		}
		if prefix, err = repo.PackInto(c.Dir, fresh, had); err != nil {
			return "", err
		}
	}
	return prefix, errors.Join(os.MkdirAll(c.path("objects"), 0o700), os.WriteFile(c.path(packedFile), []byte(strings.Join(wanted, "\n")), 0o600))
}

func packBytes(gitDir string) (bytes int64) {
	entries, _ := os.ReadDir(filepath.Join(gitDir, "objects", "pack")) // there need be none
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// orphans are the files of objects that only the copy has, with their sizes.
func (c Copy) orphans(gitDir string) map[string]int64 {
	found := map[string]int64{}
	for _, top := range [...]string{"objects", "lfs"} {
		_ = fs.WalkDir(os.DirFS(c.Dir), top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || workspace.Exists(filepath.Join(gitDir, filepath.FromSlash(name))) {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				found[name] = info.Size()
			}
			return nil
		})
	}
	return found
}

// Bytes is the room that the copy takes beyond the repository's own git folder.
func (c Copy) Bytes(gitDir string) (bytes int64) {
	for size := range maps.Values(c.orphans(gitDir)) {
		bytes += size
	}
	return bytes
}

// Prune lets go of the objects that git has deleted, but for those that some commits need.
func (c Copy) Prune(ctx context.Context, repo git.Repo, wanted []string) error {
	if err := c.Update(ctx, repo, true); err != nil {
		return err
	}
	return c.exclusively(ctx, func() error {
		orphans := c.orphans(repo.Workspace().CommonDir)
		if len(orphans) == 0 {
			return nil
		}
		prefix, err := c.packWanted(repo, wanted)
		if err != nil {
			return err
		}
		for name := range orphans {
			if prefix == "" || !strings.HasPrefix(filepath.Base(name), prefix) {
				err = errors.Join(err, os.Remove(c.path(name)))
			}
		}
		return err
	})
}

func (c Copy) packWanted(repo git.Repo, wanted []string) (prefix string, err error) {
	if wanted, err = repo.Borrowing(c.Dir).Having(distinct(wanted)); err != nil {
		return "", err
	}
	if workspace.Exists(c.path(packedFile)) {
		if err := os.Truncate(c.path(packedFile), 0); err != nil {
			return "", err
		}
		return c.packNew(repo, wanted)
	}
	own, remote, err := tipsOf(repo)
	if err != nil || len(wanted) == 0 {
		return "", err
	}
	return repo.Borrowing(c.Dir).PackInto(c.Dir, wanted, slices.Concat(own, remote))
}
