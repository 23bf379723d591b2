package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

const privatePatterns = "/run/\n/" + HookLog + "*\n/" + WatchLog + "\n"

// IgnoreBlock is coco's part of .cocoplus/.gitignore.
const IgnoreBlock = BlockStart + "\n" + privatePatterns + BlockEnd + "\n"

// The stand-ins for a missing .cocoplus/.gitignore. Each ignores itself.
const (
	standInBlock = BlockStart + "\n/" + IgnoreFile + "\n" + privatePatterns + BlockEnd + "\n"
	standInAll   = "*\n"
)

// ExcludeFile is git's own ignore list, which is never committed.
func (w *Workspace) ExcludeFile() string { return filepath.Join(w.CommonDir, "info", "exclude") }

// LogExclusions hide the logs from the exclude file, for the times when a
// branch, a stash or `git clean` has taken .cocoplus/.gitignore away.
func LogExclusions() []string {
	return []string{"/" + FolderName + "/" + HookLog + "*", "/" + FolderName + "/" + WatchLog}
}

// standInIgnore is what to write in place of a missing .cocoplus/.gitignore, or
// "" for nothing. git must still be able to bring the real one back: a checkout
// overwrites only an ignored file, and `git stash pop` not even that.
func (w *Workspace) standInIgnore() string {
	if w.Linked() && !exists(w.Path(ConfigFile)) && !exists(w.installedFilesPath()) {
		return standInAll // nobody installed coco in this worktree, so git must see nothing new
	}
	if excluded, _ := os.ReadFile(w.ExcludeFile()); strings.Contains(string(excluded), LogExclusions()[0]) {
		return ""
	}
	return standInBlock
}

// IsStandIn reports whether a work-tree path is such a file, which may be replaced unsaved.
func (w *Workspace) IsStandIn(name string) bool {
	if name != FolderName+"/"+IgnoreFile {
		return false
	}
	content, _ := os.ReadFile(w.Abs(name))
	return string(content) == standInBlock || string(content) == standInAll
}
