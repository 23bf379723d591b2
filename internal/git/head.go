package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Head is where HEAD points.
type Head struct {
	Branch string // "" when detached
	Commit string // "" on an unborn branch
}

// Name is the branch, or the commit when HEAD is detached.
func (h Head) Name() string {
	if h.Branch == "" {
		return "detached HEAD at " + Short(h.Commit)
	}
	return h.Branch
}

// Describe names the branch and its commit.
func (h Head) Describe() string {
	switch {
	case h.Commit == "":
		return h.Branch + " with no commit"
	case h.Branch == "":
		return Short(h.Commit)
	default:
		return h.Branch + " at " + Short(h.Commit)
	}
}

// IsID reports whether a word has the shape of an object id.
func IsID(word string) bool { return len(word) >= 40 && strings.Trim(word, "0123456789abcdef") == "" }

// Short abbreviates an object id.
func Short(id string) string { return id[:min(len(id), 7)] }

// Head reads HEAD, in process where the repository's format allows.
func (r Repo) Head() (Head, error) {
	if head, err := r.readHead(); err == nil {
		return head, nil
	}
	branch, err := r.Run("symbolic-ref", "--quiet", "HEAD")
	if err != nil && !ExitedWith(err, 1) {
		return Head{}, err
	}
	commit, err := r.Run("rev-parse", "--quiet", "--verify", "HEAD")
	if err != nil && !ExitedWith(err, 1) {
		return Head{}, err
	}
	return Head{Branch: strings.TrimPrefix(branch, "refs/heads/"), Commit: commit}, nil
}

var errNeedsGit = errors.New("only git itself can read this")

func (r Repo) readHead() (Head, error) {
	if !r.ws.InGit() {
		return Head{}, errNeedsGit
	}
	ref, err := readRef(r.ws.GitDir, plumbing.HEAD)
	if err != nil {
		return Head{}, err
	}
	if ref.Type() == plumbing.HashReference {
		return Head{Commit: ref.Hash().String()}, nil
	}
	branch := ref.Target()
	if !branch.IsBranch() || strings.Contains(branch.String(), "/.") { // reftable points HEAD at refs/heads/.invalid
		return Head{}, errNeedsGit
	}
	head := Head{Branch: strings.TrimPrefix(branch.String(), "refs/heads/")}
	tip, err := readRef(r.ws.CommonDir, branch)
	if errors.Is(err, fs.ErrNotExist) {
		tip, err = readPackedRef(r.ws.CommonDir, branch)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return head, nil
	case err != nil || tip.Type() != plumbing.HashReference:
		return Head{}, errNeedsGit
	}
	head.Commit = tip.Hash().String()
	return head, nil
}

func readRef(dir string, name plumbing.ReferenceName) (*plumbing.Reference, error) {
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name.String())))
	if err != nil {
		return nil, err
	}
	return parseRef(name, strings.TrimSpace(string(data)))
}

func readPackedRef(dir string, name plumbing.ReferenceName) (*plumbing.Reference, error) {
	data, err := os.ReadFile(filepath.Join(dir, "packed-refs"))
	if err != nil {
		return nil, err
	}
	before, _, found := strings.Cut(string(data), " "+name.String()+"\n")
	if !found {
		return nil, fs.ErrNotExist
	}
	return parseRef(name, before[strings.LastIndexByte(before, '\n')+1:])
}

func parseRef(name plumbing.ReferenceName, target string) (*plumbing.Reference, error) {
	// go-git would silently cut a SHA-256 id down to a SHA-1.
	if !strings.HasPrefix(target, "ref: ") && !plumbing.IsHash(target) {
		return nil, errNeedsGit
	}
	return plumbing.NewReferenceFromStrings(name.String(), target), nil
}

// InProgress names the operation that has stopped for the user, such as a
// merge or a rebase, or returns "".
func (r Repo) InProgress() string {
	for _, marker := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "git am"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"SQUASH_MSG", "squash merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Lstat(filepath.Join(r.ws.GitDir, marker[0])); err == nil {
			return marker[1]
		}
	}
	return ""
}
