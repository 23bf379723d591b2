package history

import (
	"os"
	"path/filepath"
	"strings"

	"coco/internal/disk"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// A step knows a file by its name: for one in the place, the path from its top, and for any
// other, the whole path. Both have forward slashes, and are spelled as the disk lists them.

// IsOutside reports whether a name is a whole path.
func IsOutside(name string) bool { return filepath.IsAbs(filepath.FromSlash(name)) }

func isName(name snapshot.Path) bool {
	path := filepath.FromSlash(string(name))
	return snapshot.IsPath(string(name)) || (filepath.IsAbs(path) && filepath.Clean(path) == path)
}

// namer turns paths into the names of one place.
type namer struct {
	ws *workspace.Workspace
	// realRoot is the top as the disk spells it, which on macOS and Windows the agent need not.
	realRoot string
}

func (n *namer) root() string {
	if n.realRoot == "" {
		n.realRoot = new(disk.Speller).Real(n.ws.Root)
	}
	return n.realRoot
}

// below returns the part of a real path that lies below the top, which for the top itself is ".".
func (n *namer) below(path string) (name string, inside bool) {
	root := n.ws.Root
	if !text.PathWithin(root, path) {
		root = n.root()
	}
	if !text.PathWithin(root, path) {
		return "", false
	}
	name = strings.TrimPrefix(filepath.ToSlash(path[len(root):]), "/")
	if name == "" {
		name = "."
	}
	return name, true
}

// of names a real path. The files of a git folder have whole paths wherever they are.
func (n *namer) of(path string) snapshot.Path {
	if name, inside := n.below(path); inside && name != "." && snapshot.IsPath(name) {
		return snapshot.Path(name)
	}
	return snapshot.Path(filepath.ToSlash(path))
}

// path reverses of.
func (n *namer) path(name snapshot.Path) string {
	if IsOutside(string(name)) {
		return filepath.FromSlash(string(name))
	}
	return filepath.Join(n.root(), filepath.FromSlash(string(name)))
}

// NameFrom is what another place would call one of this one's files.
func (h *History) NameFrom(other *History, name string) string {
	if other == h {
		return name
	}
	return string(other.names.of(h.names.path(snapshot.Path(name))))
}

// Shown is a name or a path for people, with the home folder as a tilde.
func Shown(name string) string {
	home, _ := os.UserHomeDir()
	if path := filepath.FromSlash(name); len(home) > 1 && text.PathWithin(home, path) {
		return "~" + filepath.ToSlash(path[len(home):])
	}
	return name
}

// DescribeNames lists the first few of some names, for people.
func DescribeNames(names []string, limit int) string {
	shown := make([]string, len(names))
	for i, name := range names[:min(len(names), limit+1)] {
		shown[i] = Shown(name)
	}
	return text.Paths(shown, limit)
}

// isBelowName reports whether a name is a folder's, or lies in it.
func isBelowName(folder, name string) bool {
	if folder == "." {
		return !IsOutside(name)
	}
	return name == folder || strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}
