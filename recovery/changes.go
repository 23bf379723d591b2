package recovery

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"coco/internal/git"
	"coco/internal/workspace"
)

// counted keeps the changes that are the user's work. Were coco's own files to
// count, each checkpoint would call for another.
func (s Site) counted(status []git.Change) []git.Change {
	asInstalled := s.Workspace.AsInstalled()
	return slices.DeleteFunc(slices.Clone(status), func(change git.Change) bool {
		return workspace.IsBookkeeping(change.Path) || asInstalled(change.Path)
	})
}

// measure fills in the files and lines that the changes amount to.
func (s Site) measure(assessment *Assessment, head git.Head, changes []git.Change) error {
	sizes := map[string]git.LineCount{}
	var tracked, twiceChanged []string
	budget := int64(maxNewBytes)
	for _, change := range changes {
		if !s.Deadline.IsZero() && time.Now().After(s.Deadline) {
			return context.DeadlineExceeded
		}
		sizes[change.Path] = git.LineCount{}
		if change.Untracked {
			sizes[change.Path] = countNewFile(s.Workspace.Abs(change.Path), &budget)
			continue
		}
		tracked = append(tracked, change.Path)
		if change.Staged != '.' && change.Unstaged != '.' {
			twiceChanged = append(twiceChanged, change.Path)
		}
	}
	// A change that was staged and then undone in the file shows only in the index.
	for i, paths := range [][]string{tracked, twiceChanged} {
		if len(paths) == 0 {
			continue
		}
		counts, err := s.git().CountLines(head.Commit, paths, i == 1)
		if err != nil {
			return err
		}
		for _, count := range counts {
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
	return nil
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
	file, err := os.Open(path)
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
