package gitcopy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/workspace"
)

// PutBack writes into a git folder each file of the copy that it lacks, below one name or
// with "." all. HEAD comes last, so that git takes the folder for a repository only once it is one.
// With replace, the copy's files take the place of others too, as of a repository that is empty.
func (c Copy) PutBack(gitDir, below string, replace bool) error {
	var heads []string
	put := func(name string) error {
		return c.putFile(name, filepath.Join(gitDir, filepath.FromSlash(name)), replace)
	}
	err := fs.WalkDir(os.DirFS(c.Dir), below, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == notesDir:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(gitDir, filepath.FromSlash(name)), 0o777)
		case entry.Name() == "HEAD":
			heads = append(heads, name)
			return nil
		case strings.HasPrefix(entry.Name(), workspace.DraftPrefix):
			return nil
		default:
			return put(name)
		}
	})
	for _, name := range slices.Backward(heads) {
		if err == nil {
			err = put(name)
		}
	}
	return err
}

func (c Copy) putFile(name, to string, replace bool) error {
	isObject := strings.HasPrefix(name, "objects/") || strings.HasPrefix(name, "lfs/")
	if workspace.Exists(to) && (isObject || !replace) {
		return nil
	}
	held, err := os.Lstat(c.path(name))
	switch {
	case err != nil:
		return err
	case held.Mode()&fs.ModeSymlink != 0:
		return copySymlink(c.path(name), to)
	case isObject && os.Link(c.path(name), to) == nil:
		return nil
	default:
		return copyWhole(c.path(name), to, held)
	}
}

// GiveBack puts into a repository those of some commits that it lacks and the copies
// have, with all that they need. It returns the ones that the repository then has.
func GiveBack(repo git.Repo, copies []string, commits []string) ([]string, error) {
	commits = distinct(slices.Clone(commits))
	had, err := repo.Having(commits)
	if err != nil || len(had) == len(commits) {
		return had, err
	}
	borrowing := repo.Borrowing(copies...)
	held, err := borrowing.Having(commits)
	if err != nil || len(held) == len(had) {
		return had, err
	}
	own, remote, err := tipsOf(repo)
	if err == nil {
		_, err = borrowing.PackInto(repo.Workspace().CommonDir, held, slices.Concat(own, remote))
	}
	if err != nil {
		return had, errors.Join(errors.New("the commits could not be put back"), err)
	}
	return held, nil
}
