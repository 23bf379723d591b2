package recovery

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/snapshot"
	"coco/internal/text"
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
	// stagingOnly is set when the file on the disk is saved, and its staged version is not.
	stagingOnly bool
	// private is set when a snapshot holds the file, but in the state folder and not in git.
	private bool
}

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
		if s.isUntracked(path) {
			return fmt.Errorf("--include %s: git ignores it, and coco saves no ignored file; `git add -f` it first, or leave the flag out", text.Path(path))
		}
	}
	for _, path := range include {
		if s.Workspace.IsHome() && s.isUntracked(path) {
			return fmt.Errorf("--include %s: in your home folder coco saves only what git tracks; `git add` it first", text.Path(path))
		}
	}
	return nil
}

func (s Site) isUntracked(path string) bool {
	tracked, err := s.git().Tracked(path)
	return err == nil && len(tracked) == 0
}

type newFile struct {
	path string
	info fs.FileInfo
	rank int // lower is kept first
}

// guard decides which files to leave out, before git stores any of them.
func (w *workTree) guard(include Include) ([]Skipped, error) {
	var fresh []git.Change
	for _, change := range w.Changes {
		if change.IsNew() && !change.Repository && !workspace.IsPrivate(change.Path) && !include.has(change.Path) {
			fresh = append(fresh, change)
		}
	}
	skipped, err := w.screenTracked(include)
	if err == nil {
		skipped, err = w.screenStaged(include, append(skipped, w.screen(pathsOf(fresh))...))
	}
	if err != nil {
		return nil, err
	}
	return w.exceptMoved(sortedSkips(skipped))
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

const namedLikeSecret = "is named like a secret"

// screen judges files by what is on the disk.
func (w *workTree) screen(paths []string) []Skipped {
	var skipped []Skipped
	var total int64
	files := 0
	for _, file := range w.rankNewFiles(paths) {
		skip := Skipped{Path: file.path, Includable: true}
		size, regular := file.info.Size(), file.info.Mode().IsRegular()
		switch {
		case regular && secret.InName(file.path):
			skip.Reason, skip.secret = namedLikeSecret, true
		case size > maxFileBytes:
			skip.Reason = "is over 10 MiB"
		case files == maxNewFiles:
			skip.Reason = "is past the limit of 5,000 new files"
		case total+size > maxNewBytes:
			skip.Reason = "is past the limit of 100 MiB of new files"
		case regular:
			content, _ := readUpTo(w.site.Workspace.Abs(file.path), size) // reading it for the snapshot names any fault
			skip.Reason = cmp.Or(taskIn(content), w.secretIn(file.path, content))
			skip.secret = skip.Reason != ""
		}
		if skip.Reason != "" {
			skipped = append(skipped, skip)
		} else {
			files, total = files+1, total+size
		}
	}
	return skipped
}

// rankNewFiles puts first what the agent wrote, then files from sparse folders,
// so that an unignored node_modules cannot crowd out the source.
func (w *workTree) rankNewFiles(paths []string) []newFile {
	crowd := map[string]int{}
	for _, path := range paths {
		for _, folder := range snapshot.Parents(path) {
			crowd[folder]++
		}
	}
	written := map[string]bool{}
	if session := w.site.Session; session != nil && len(paths) > 0 {
		for _, path := range session.Work().Edited {
			written[path] = true
		}
	}
	var files []newFile
	for _, path := range paths {
		info := w.Lstat(path)
		if info == nil || info.IsDir() {
			continue
		}
		file := newFile{path: path, info: info}
		if !written[path] {
			file.rank = 1
			for _, folder := range snapshot.Parents(path) {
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

// skippedSet holds the paths whose files are left out.
func skippedSet(skipped []Skipped) map[string]bool {
	set := make(map[string]bool, len(skipped))
	for _, skip := range skipped {
		if !skip.stagingOnly && !skip.private {
			set[skip.Path] = true
		}
	}
	return set
}

// privateSet holds the paths whose files are kept, but not in git.
func privateSet(skipped []Skipped) map[string]bool {
	set := map[string]bool{}
	for _, skip := range skipped {
		if skip.private {
			set[skip.Path] = true
		}
	}
	return set
}
