package recovery

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// lstat describes what is at a work-tree path at this moment, or is nil.
func (s Site) lstat(path string) fs.FileInfo {
	return snapshot.InFolder(s.Workspace.Root, git.Conventions{}).Lstat(path)
}

var errGitReadOnly = errors.New("git's folder cannot be written")

// abandonedAfter is the age at which a file that no running coco can still need is removed.
const abandonedAfter = 24 * time.Hour

// newScratch makes a temporary folder inside git's, where a kill leaves nothing
// in the work tree, and clears those that kills have left.
func (s Site) newScratch() (string, error) {
	parent := filepath.Join(s.Workspace.GitStateDir(), "tmp")
	removeAbandoned(parent, nil)
	err := os.MkdirAll(parent, 0o755)
	var dir string
	if err == nil {
		dir, err = os.MkdirTemp(parent, "")
	}
	if err != nil {
		return "", fmt.Errorf("%w (%w)", errGitReadOnly, errors.Unwrap(err))
	}
	return dir, nil
}

func removeScratch(dir string) {
	if dir != "" {
		_ = os.RemoveAll(dir)
	}
}

// removeAbandoned deletes what is old in a folder, unless it is needed.
func removeAbandoned(dir string, needed map[string]bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if needed[entry.Name()] {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
