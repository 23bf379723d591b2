package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Stashes lists the stash's commits, oldest first. It starts no git, and knows
// of none where refs are kept in a reftable.
func (r Repo) Stashes() []string {
	log, _ := os.ReadFile(filepath.Join(r.ws.CommonDir, "logs", "refs", "stash"))
	var ids []string
	for line := range strings.Lines(string(log)) {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && isID(fields[1]) {
			ids = append(ids, fields[1])
		}
	}
	return ids
}

func isID(word string) bool { return len(word) >= 40 && strings.Trim(word, "0123456789abcdef") == "" }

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

// BlobChange is one path of one commit, with its blob before and after; "" for none.
type BlobChange struct{ Path, From, To string }

// RecentBlobs lists what the latest commits of every branch, and some more commits, changed.
func (r Repo) RecentBlobs(more []string, limit int) ([]BlobChange, error) {
	return r.blobChanges(slices.Concat([]string{"-m", "--max-count=" + strconv.Itoa(limit)}, more, usersRefs())...)
}

// BlobsOf lists what some commits changed, each against its first parent.
func (r Repo) BlobsOf(commits ...string) ([]BlobChange, error) {
	return r.blobChanges(append([]string{"-m", "--first-parent", "--no-walk=unsorted", "--ignore-missing"}, commits...)...)
}

func (r Repo) blobChanges(args ...string) ([]BlobChange, error) {
	options := []string{"log", "--format=", "--raw", "--root", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-show-signature"}
	output, err := r.Run(slices.Concat(options, args, []string{"--"})...)
	var changes []BlobChange
	for rest := records(output); len(rest) >= 2; rest = rest[1:] {
		// ":100644 100644 <id> <id> M", then the path
		fields := strings.Fields(rest[0])
		if len(fields) != 5 {
			continue
		}
		rest = rest[1:]
		if fields[1] != string(Submodule) {
			changes = append(changes, BlobChange{rest[0], unlessZero(fields[2]), unlessZero(fields[3])})
		}
	}
	return changes, err
}

func unlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}
