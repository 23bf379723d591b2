package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

const privatePatterns = "/run/\n/" + HookLog + "*\n/" + WatchLog + "\n"

// IgnoreBlock is coco's part of .cocoplus/.gitignore.
const IgnoreBlock = BlockStart + "\n" + privatePatterns + BlockEnd + "\n"

// The ignore files that coco writes unasked each ignore themselves, so that a
// checkout may overwrite them.
const (
	standInBlock = BlockStart + "\n/" + IgnoreFile + "\n" + privatePatterns + BlockEnd + "\n"
	// NoteIgnoreBlock is the whole of NoteIgnoreFile.
	NoteIgnoreBlock = BlockStart + "\n/" + IgnoreFile + "\n/checkpoint.md\n" + BlockEnd + "\n"
)

// ExcludeFile is git's own ignore list, which is never committed.
func (w *Workspace) ExcludeFile() string { return filepath.Join(w.CommonDir, "info", "exclude") }

// LogExclusions hide the logs from the exclude file, for the times when a
// branch, a stash or `git clean` has taken .cocoplus/.gitignore away.
func LogExclusions() []string {
	return []string{"/" + FolderName + "/" + HookLog + "*", "/" + FolderName + "/" + WatchLog}
}

// CreateForLogs is Create for a caller that writes the logs, which lie outside
// run/. It stands in for a missing .cocoplus/.gitignore only where nothing else
// hides them: `git stash pop` will not overwrite even an ignored file.
func (w *Workspace) CreateForLogs() (*Folder, error) {
	folder, err := w.Create()
	if err != nil || Exists(w.Path(IgnoreFile)) {
		return folder, err
	}
	if excluded, _ := os.ReadFile(w.ExcludeFile()); !strings.Contains(string(excluded), LogExclusions()[0]) {
		if err := folder.WriteFile(IgnoreFile, []byte(standInBlock)); err != nil {
			folder.Close()
			return nil, err
		}
	}
	return folder, nil
}

// IsStandIn reports whether a work-tree path is such a file, which may be replaced unsaved.
func (w *Workspace) IsStandIn(name string) bool {
	if name != FolderName+"/"+IgnoreFile {
		return false
	}
	content, _ := os.ReadFile(w.Abs(name))
	return string(content) == standInBlock
}

// HideCheckpointNote has git ignore checkpoint.md. Each checkpoint rewrites it,
// so in git's sight it would block pulls, stashes and switches.
func (f *Folder) HideCheckpointNote() error { return f.writeIfMissing(NoteIgnoreFile, NoteIgnoreBlock) }
