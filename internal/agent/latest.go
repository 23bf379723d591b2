package agent

import (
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
