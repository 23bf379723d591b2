package text

import (
	"os"
	"strings"
)

// PathWithin reports whether a clean path is a folder, or lies below it.
func PathWithin(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	if !found || folder == "" {
		return false
	}
	return rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1])
}
