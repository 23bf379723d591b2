package recovery

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"

	"coco/internal/git"
)

// counted keeps the changes that are the user's work. Were coco's own files to
// count, each checkpoint would call for another.
func (s Site) counted(status []git.Change) []git.Change {
	isUsersWork := s.Workspace.UsersWork()
	return slices.DeleteFunc(slices.Clone(status), func(change git.Change) bool { return !isUsersWork(change.Path) })
}

// measure fills in the files and lines that the changes amount to.
func (w *workTree) measure(assessment *Assessment, changes []git.Change) error {
	repo := w.site.git()
	sizes := map[string]git.LineCount{}
	var tracked, twiceChanged []string
	budget := int64(maxNewBytes)
	for _, change := range changes {
		if err := repo.Err(); err != nil {
			return err
		}
		sizes[change.Path] = git.LineCount{}
		if change.Untracked {
			sizes[change.Path] = countNewFile(w.site.Workspace.Abs(change.Path), &budget)
			continue
		}
		tracked = append(tracked, change.Path)
		if change.Staged != '.' && change.Unstaged != '.' {
			twiceChanged = append(twiceChanged, change.Path)
		}
	}
	// A change that was staged and then undone in the file shows only in the index.
	for i, paths := range [][]string{tracked, twiceChanged} {
		for _, count := range w.countLines(paths, i == 1) {
			if known, wanted := sizes[count.Path]; wanted && known.Lines == 0 && !known.Binary {
				sizes[count.Path] = count
				delete(sizes, count.From)
			}
		}
	}
	for path, size := range sizes {
		assessment.Paths = append(assessment.Paths, path)
		assessment.lines[path] = size.Lines
		assessment.Lines += size.Lines
		assessment.Binary = assessment.Binary || size.Binary
	}
	slices.Sort(assessment.Paths)
	assessment.Files = len(sizes)
	return repo.Err()
}

// countLines asks git for the size of each change. git gives up at the first
// file that it cannot read, or that a partial clone lacks, so the paths are then
// tried in halves, a few times over. What stays uncounted counts as binary.
func (w *workTree) countLines(paths []string, staged bool) []git.LineCount {
	var counts []git.LineCount
	attempts := 16
	for parts := [][]string{paths}; len(parts) > 0 && len(paths) > 0; parts = parts[1:] {
		part := parts[0]
		if attempts > 0 {
			attempts--
			counted, err := w.site.git().CountLines(w.Head.Commit, part, staged)
			if err == nil {
				counts = append(counts, counted...)
				continue
			}
			if len(part) > 1 {
				parts = append(parts, part[:len(part)/2], part[len(part)/2:])
				continue
			}
		}
		for _, path := range part {
			counts = append(counts, git.LineCount{Path: path, Binary: true})
		}
	}
	return counts
}

// countNewFile counts an untracked file's lines. What is too large to read, or
// cannot be read, counts as binary and so as a large change.
func countNewFile(path string, budget *int64) git.LineCount {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return git.LineCount{}
	case info.Mode()&os.ModeSymlink != 0:
		return git.LineCount{Lines: 1}
	case !info.Mode().IsRegular() || info.Size() > min(maxFileBytes, *budget):
		return git.LineCount{Binary: true}
	}
	*budget -= info.Size()
	content, err := readUpTo(path, info.Size())
	if err != nil || isBinary(content) {
		return git.LineCount{Binary: true}
	}
	lines := bytes.Count(content, []byte{'\n'})
	if len(content) > 0 && content[len(content)-1] != '\n' {
		lines++
	}
	return git.LineCount{Lines: lines}
}

func readUpTo(path string, size int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe that has just taken its place must not hang this
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, size)
	read, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank meanwhile
	}
	return content[:read], err
}

// isBinary is git's own test.
func isBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }
