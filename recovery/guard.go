package recovery

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// The limits on new files.
const (
	maxFileBytes = 10 << 20
	maxNewBytes  = 100 << 20
	maxNewFiles  = 5000
)

// Skipped is work that a snapshot or a commit leaves out.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Includable is set when --include would take it in.
	Includable bool `json:"includable"`

	secret bool
}

const unreadable = "cannot be read"

// Include lists work-tree files, folders or globs that pass the guard regardless.
type Include []string

func (include Include) has(path string) bool {
	return slices.Contains(include, path) || slices.ContainsFunc(include, func(pattern string) bool {
		matched, _ := doublestar.Match(pattern, path)
		return matched || pattern == "." || strings.HasPrefix(path, pattern+"/")
	})
}

// CheckInclude refuses a path that git ignores, which would seem saved and not be.
func (s Site) CheckInclude(include Include) error {
	ignored, _ := s.git().Ignored(slices.DeleteFunc(slices.Clone(include), func(path string) bool { return path == "." || s.lstat(path) == nil }))
	for _, path := range ignored {
		if tracked, err := s.git().Tracked(path); err == nil && len(tracked) == 0 {
			return fmt.Errorf("--include %s: git ignores it, and coco saves no ignored file; `git add -f` it first, or leave the flag out", text.Path(path))
		}
	}
	return nil
}

type newFile struct {
	path string
	info fs.FileInfo
	rank int // lower is kept first
}

// guard decides which of the wanted new files to leave out, before git stores any of them.
func (s Site) guard(status []git.Change, include Include, wanted func(git.Change) bool) ([]Skipped, error) {
	var fresh []string
	for _, change := range status {
		if change.IsNew() && !change.Repository && !workspace.IsPrivate(change.Path) && wanted(change) {
			fresh = append(fresh, change.Path)
		}
	}
	skipped := s.screen(fresh, include)
	moved, err := s.onlyMoved(skipped, status)
	return slices.DeleteFunc(skipped, func(skip Skipped) bool { return moved[skip.Path] }), err
}

// stillUnsaved narrows the guard's verdict for a snapshot. A staged file is in
// git already, so its size is no reason to leave it out.
func stillUnsaved(skipped []Skipped, status []git.Change) []Skipped {
	stored := map[string]bool{}
	for _, change := range status {
		stored[change.Path] = change.Staged == 'A' && change.Unstaged == '.'
	}
	return slices.DeleteFunc(slices.Clone(skipped), func(skip Skipped) bool { return stored[skip.Path] && !skip.secret })
}

func (s Site) screen(paths []string, include Include) []Skipped {
	var skipped []Skipped
	var bytes int64
	files := 0
	for _, file := range s.rankNewFiles(paths, include) {
		size, reason, isSecret := file.info.Size(), "", false
		switch regular := file.info.Mode().IsRegular(); {
		case regular && secret.InName(file.path):
			reason, isSecret = "is named like a secret", true
		case size > maxFileBytes:
			reason = "is over 10 MiB"
		case files == maxNewFiles:
			reason = "is past the limit of 5,000 new files"
		case bytes+size > maxNewBytes:
			reason = "is past the limit of 100 MiB of new files"
		case regular:
			reason = secretInside(s.Workspace.Abs(file.path), size)
			isSecret = reason != ""
		}
		if reason != "" {
			skipped = append(skipped, Skipped{file.path, reason, true, isSecret})
		} else {
			files, bytes = files+1, bytes+size
		}
	}
	return sortedSkips(skipped)
}

func secretInside(path string, size int64) (reason string) {
	content, err := readUpTo(path, size)
	if err != nil {
		return "" // hashing will name it
	}
	decoded, _ := userfile.Decode(content)
	if kind := secret.InContent(decoded); kind != "" {
		return "seems to hold " + kind
	}
	return ""
}

// rankNewFiles puts first what the agent wrote, then files from sparse folders,
// so that an unignored node_modules cannot crowd out the source.
func (s Site) rankNewFiles(paths []string, include Include) []newFile {
	crowd := map[string]int{}
	for _, path := range paths {
		for _, folder := range parents(path) {
			crowd[folder]++
		}
	}
	var written []string
	if s.Session != nil {
		written = s.Session.Work().Edited
	}
	var files []newFile
	for _, path := range paths {
		info, err := os.Lstat(s.Workspace.Abs(path))
		if err != nil || include.has(path) {
			continue
		}
		file := newFile{path: path, info: info}
		if !slices.Contains(written, path) {
			file.rank = 1
			for _, folder := range parents(path) {
				file.rank += crowd[folder]
			}
		}
		files = append(files, file)
	}
	slices.SortStableFunc(files, func(a, b newFile) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.info.Size(), b.info.Size())) })
	return files
}

func sortedSkips(skipped []Skipped) []Skipped {
	slices.SortFunc(skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return skipped
}

func skippedSet(skipped []Skipped) map[string]bool {
	set := make(map[string]bool, len(skipped))
	for _, skip := range skipped {
		set[skip.Path] = true
	}
	return set
}
