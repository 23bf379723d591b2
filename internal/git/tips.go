package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The kinds of ref that Tips lists.
const (
	BranchPrefix = "refs/heads/"
	TagPrefix    = "refs/tags/"
	RemotePrefix = "refs/remotes/"
)

func tipPrefixes() []string { return []string{BranchPrefix, TagPrefix, RemotePrefix} }

// Tips gives the id of each branch, tag and remote branch, by its full name. It starts git only for a reftable.
func (r Repo) Tips() (map[string]string, error) {
	tips := map[string]string{}
	if _, err := os.Lstat(filepath.Join(r.ws.CommonDir, "reftable")); err == nil {
		listed, err := r.Run(append([]string{"for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)"}, tipPrefixes()...)...)
		AddTips(tips, listed)
		return tips, err
	}
	// Loose refs come first: one that git packs meanwhile is then found in either place.
	for _, prefix := range tipPrefixes() {
		r.addLooseTips(tips, prefix)
	}
	packed, _ := os.ReadFile(filepath.Join(r.ws.CommonDir, "packed-refs")) // there need be none
	AddTips(tips, string(packed))
	return tips, nil
}

func (r Repo) addLooseTips(tips map[string]string, prefix string) {
	folder := os.DirFS(r.ws.CommonDir)
	_ = fs.WalkDir(folder, strings.TrimSuffix(prefix, "/"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".lock") {
			return nil
		}
		content, _ := fs.ReadFile(folder, name)
		if id := strings.TrimSpace(string(content)); IsID(id) {
			tips[name] = id
		}
		return nil
	})
}

// AddTips reads lines of an id and a name, and adds the refs that are not there yet.
func AddTips(tips map[string]string, lines string) {
	for line := range strings.Lines(lines) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		isListed := slices.ContainsFunc(tipPrefixes(), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if isListed && IsID(id) && tips[name] == "" {
			tips[name] = id
		}
	}
}

// MoveRef points a ref at a commit if it is still at from, which is "" for one that must not exist.
func (r Repo) MoveRef(name, from, to, reason string) error {
	_, err := r.Run("update-ref", "-m", reason, name, to, from)
	return err
}

// AddStash puts a commit that was a stash back on the list.
func (r Repo) AddStash(id string) error {
	subject, err := r.Run("log", "-1", "--no-show-signature", "--format=%s", id, "--")
	if err == nil {
		_, err = r.Run("update-ref", "--create-reflog", "-m", subject, "refs/stash", id)
	}
	return err
}

// FastForward moves the branch that is checked out, with its files. git refuses if that would overwrite any work.
func (r Repo) FastForward(commit string) error {
	_, err := r.Run("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)
	return err
}

// Switch checks out a branch, and refuses as FastForward does.
func (r Repo) Switch(branch string) error {
	_, err := r.Run("checkout", "--quiet", "--no-overwrite-ignore", branch, "--")
	return err
}

// IsAncestor reports whether one commit leads to another, or is it.
func (r Repo) IsAncestor(older, newer string) bool {
	_, err := r.Run("merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// Unpushed returns the newest commits of the branches that no remote branch has.
func (r Repo) Unpushed(limit int) ([]Commit, error) {
	return r.log(maxCount(limit), "--branches", "--not", "--remotes")
}
