package agent

import (
	"bufio"
	"io"
	"os"
	"slices"
	"time"
)

// NewestFirst keeps the files that hold something, the last written first.
func NewestFirst(paths []string) []string {
	written := map[string]time.Time{}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			return true
		}
		written[path] = info.ModTime()
		return false
	})
	slices.SortStableFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}

// LatestThatOpens returns the last written of the files whose first line fits, if any does.
func LatestThatOpens(paths []string, fits func(line string) bool) []string {
	for _, path := range NewestFirst(paths) {
		if fits(firstLine(path)) {
			return []string{path}
		}
	}
	return nil
}

func firstLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, 1<<20)).ReadString('\n')
	return line
}
