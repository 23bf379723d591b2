package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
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

// RecentBlobs lists what the latest commits of every branch, and some more commits, changed.
func (r Repo) RecentBlobs(more []string, limit int) ([]Difference, error) {
	return r.logged(slices.Concat([]string{"-m", "--max-count=" + strconv.Itoa(limit)}, more, usersRefs())...)
}

// BlobsOf lists what some commits changed, each against its first parent.
func (r Repo) BlobsOf(commits ...string) ([]Difference, error) {
	return r.logged(append([]string{"-m", "--first-parent", "--no-walk=unsorted", "--ignore-missing"}, commits...)...)
}

// ChangedSince lists what has been committed or stashed since HEAD was at a commit,
// which may be unborn: on the way to HEAD, and from that time on anywhere else.
func (r Repo) ChangedSince(commit string, since time.Time) ([]Difference, error) {
	options := []string{"--ignore-missing", "--max-count=1000"}
	if commit != "" {
		options = append(options, "^"+commit)
	}
	toHead, err := r.logged(append(options, "HEAD")...)
	if err != nil {
		return nil, err
	}
	options = append(options, "-m", "--first-parent", "--max-age="+strconv.FormatInt(since.Unix(), 10), "--branches", "refs/stash", "refs/stash^3")
	for _, stash := range r.Stashes() {
		options = append(options, stash, stash+"^3") // the third parent has the untracked files
	}
	elsewhere, err := r.logged(options...)
	return append(toHead, elsewhere...), err
}

// logged lists the changes of the commits that `git log` picks, newest first, without submodules.
func (r Repo) logged(args ...string) ([]Difference, error) {
	found, err := r.differences("log", append([]string{"--format=", "--root", "--no-relative", "--no-show-signature"}, args...)...)
	return slices.DeleteFunc(found, func(difference Difference) bool { return difference.To.Mode == Submodule }), err
}
