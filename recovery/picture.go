package recovery

import (
	"io/fs"
	"maps"
	"slices"

	"coco/internal/git"
)

// picture is the whole state of a work tree, with content as blob ids.
type picture struct {
	head  git.Head
	work  map[string]git.Entry
	index map[string]staging
	// permissions holds the changed files' bits where git's two modes cannot.
	permissions map[string]fs.FileMode
	skipped     []Skipped
	// withheld are staged paths that are kept out of index, and so out of the snapshot.
	withheld   map[string]bool
	inProgress string // a merge or the like
	changed    int    // files that count as uncommitted work
}

// staging is what the index holds at one path. The zero staging is nothing.
type staging struct {
	// Stages holds the staged entry at 0, or the sides of a conflict at 1 to 3.
	Stages [4]git.Entry `json:"stages"`
	// Intent is the mode of a path added with `git add -N`, which has no content.
	Intent git.Mode `json:"intent,omitempty"`
}

func stagedAs(entry git.Entry) staging { return staging{Stages: [4]git.Entry{entry}} }

func (s staging) conflicted() bool {
	return s.Intent == "" && s.Stages[0] == git.Entry{} && s != staging{}
}

func (s staging) entries(path string) []git.IndexEntry {
	var entries []git.IndexEntry
	for stage, entry := range s.Stages {
		if entry != (git.Entry{}) {
			entries = append(entries, git.IndexEntry{Entry: entry, Path: path, Stage: stage})
		}
	}
	return entries
}

// differences returns, for each path at which two maps differ, the value in the second.
func differences[V comparable](from, to map[string]V) map[string]V {
	changed := map[string]V{}
	for path, value := range to {
		if from[path] != value {
			changed[path] = value
		}
	}
	for path := range from {
		if value, kept := to[path]; !kept {
			changed[path] = value
		}
	}
	return changed
}

func sortedKeys[V any](set map[string]V) []string { return slices.Sorted(maps.Keys(set)) }

func usualPermissions(mode git.Mode) fs.FileMode {
	if mode == git.Executable {
		return 0o755
	}
	return 0o644
}
