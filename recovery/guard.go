package recovery

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/secret"
	"coco/internal/userfile"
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
}

// Include lists work-tree files, folders or globs that pass the guard regardless.
type Include []string

func (include Include) has(path string) bool {
	return slices.ContainsFunc(include, func(pattern string) bool {
		matched, _ := doublestar.Match(pattern, path)
		return matched || pattern == "." || pattern == path || strings.HasPrefix(path, pattern+"/")
	})
}

type newFile struct {
	path string
	info fs.FileInfo
	rank int // lower is kept first
}

// guard decides which new files to leave out, before git hashes any of them.
func (s Site) guard(paths []string, include Include) []Skipped {
	var skipped []Skipped
	var bytes int64
	files := 0
	for _, file := range s.rankNewFiles(paths, include) {
		size, reason := file.info.Size(), ""
		switch regular := file.info.Mode().IsRegular(); {
		case regular && secret.InName(file.path):
			reason = "is named like a secret"
		case size > maxFileBytes:
			reason = "is over 10 MiB"
		case files == maxNewFiles:
			reason = "is past the limit of 5,000 new files"
		case bytes+size > maxNewBytes:
			reason = "is past the limit of 100 MiB of new files"
		case regular:
			reason = secretInside(s.Workspace.Abs(file.path), size)
		}
		if reason != "" {
			skipped = append(skipped, Skipped{file.path, reason, true})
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
	text, _ := userfile.Decode(content)
	if kind := secret.InContent(text); kind != "" {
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

// parents lists the folders above a work-tree path, outermost first.
func parents(path string) []string {
	var folders []string
	for i := range len(path) {
		if path[i] == '/' {
			folders = append(folders, path[:i])
		}
	}
	return folders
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
