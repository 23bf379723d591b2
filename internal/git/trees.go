package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// withConfig adds git settings, each as name=value.
func (r Repo) withConfig(settings ...string) Repo {
	r.config = slices.Concat(r.config, settings)
	return r
}

// Unwatched runs none of the user's hooks.
func (r Repo) Unwatched() Repo { return r.withConfig("core.hooksPath=" + os.DevNull) }

// Unobserved is for coco's own objects, refs and scratch indexes: it runs none
// of the user's hooks, and no setting can make it fail or leave files behind.
func (r Repo) Unobserved() Repo {
	return r.Unwatched().withConfig("core.safecrlf=false", "core.splitIndex=false")
}

// Tree returns the files of a commit or tree, by path.
func (r Repo) Tree(id string) (map[string]Entry, error) {
	entries, err := r.TreeEntries(id)
	files := make(map[string]Entry, len(entries))
	for _, entry := range entries {
		files[entry.Path] = entry.Entry
	}
	return files, err
}

// TreeEntries lists them, sorted.
func (r Repo) TreeEntries(id string) ([]IndexEntry, error) {
	output, err := r.Run("ls-tree", "-r", "-z", "--full-tree", id)
	if err != nil {
		return nil, err
	}
	lines := records(output)
	files := make([]IndexEntry, 0, len(lines))
	for _, line := range lines {
		// "100644 blob <id>\t<path>"
		description, path, found := strings.Cut(line, "\t")
		if !found || len(description) < 7 {
			return nil, fmt.Errorf("git ls-tree printed %q", line)
		}
		entry := Entry{Mode(description[:6]), description[strings.LastIndexByte(description, ' ')+1:]}
		files = append(files, IndexEntry{Entry: entry, Path: path})
	}
	return files, nil
}

// Commit commits the index as the user would, with their identity, signing and hooks.
// The tag goes in the reflog, where CommittedAs finds it.
func (r Repo) Commit(message, tag string, noVerify bool) error {
	args := []string{"commit", "--quiet", "--file=-"}
	if noVerify {
		args = append(args, "--no-verify")
	}
	r.usersHooks = true
	_, err := r.withEnv("COCO_COMMITTING=1", "GIT_REFLOG_ACTION="+reflogAction(tag)).Feed(message, args...)
	return err
}

// CommittedAs reports whether HEAD's last move was the Commit with this tag.
func (r Repo) CommittedAs(tag string) bool {
	last, _ := r.Run("log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%gs", "HEAD", "--")
	return strings.HasPrefix(last, reflogAction(tag))
}

func reflogAction(tag string) string { return "commit (coco " + tag + ")" }

// IsEmptyBlob recognises the empty file's id, in SHA-1 and SHA-256.
func IsEmptyBlob(id string) bool {
	return id == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" || id == "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
}
