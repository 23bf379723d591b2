package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Stashes lists the stash's commits, oldest first, and then what a stopped rebase or merge
// has put aside. It starts no git, and knows of no stash where refs are kept in a reftable.
func (r Repo) Stashes() []string {
	log, _ := os.ReadFile(filepath.Join(r.ws.CommonDir, "logs", "refs", "stash"))
	var ids []string
	for line := range strings.Lines(string(log)) {
		_, rest, _ := strings.Cut(line, " ")
		id, _, _ := strings.Cut(rest, " ")
		ids = append(ids, id)
	}
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		id, _ := os.ReadFile(filepath.Join(r.ws.GitDir, name))
		ids = append(ids, strings.TrimSpace(string(id)))
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !IsID(id) })
}

// usersRefs are HEAD and every ref but coco's own.
func usersRefs() []string { return []string{"--exclude=refs/coco/*", "--all"} }

// Unreachable returns the commits from tip backwards that no ref leads to, newest first.
func (r Repo) Unreachable(tip string, limit int) ([]Commit, error) {
	return r.log(slices.Concat([]string{"--max-count=" + strconv.Itoa(limit), tip, "--not"}, usersRefs())...)
}

// BranchTips lists the commits that the local branches are at.
func (r Repo) BranchTips() ([]string, error) {
	output, err := r.Run("for-each-ref", "--format=%(objectname)", "refs/heads/")
	return strings.Fields(output), err
}

// RecentBlobs lists what the latest commits of every branch, and some more commits, changed.
func (r Repo) RecentBlobs(more []string, limit int) ([]Difference, error) {
	return r.logged(slices.Concat([]string{"-m", "--max-count=" + strconv.Itoa(limit)}, more, usersRefs())...)
}

// BlobsOf lists what some commits changed, each against its first parent.
func (r Repo) BlobsOf(commits ...string) ([]Difference, error) {
	return r.logged(append([]string{"-m", "--first-parent", "--no-walk=unsorted", "--ignore-missing"}, commits...)...)
}

// ChangedBy lists what was changed by the commits that lead from one commit, which may be unborn, to another.
func (r Repo) ChangedBy(from, to string) ([]Difference, error) {
	if from != "" {
		to = from + ".." + to
	}
	return r.logged("--max-count=1000", to)
}

// logged lists the changes of the commits that `git log` picks, newest first, without submodules.
func (r Repo) logged(args ...string) ([]Difference, error) {
	found, err := r.differences("log", append([]string{"--format=", "--root", "--no-relative", "--no-show-signature"}, args...)...)
	return slices.DeleteFunc(found, func(difference Difference) bool { return difference.To.Mode == Submodule }), err
}
