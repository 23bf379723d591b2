package workspace

import (
	"fmt"
	"os"
	"path/filepath"
)

// IsHome reports whether the work tree is the user's home folder, as with a
// repository of dotfiles. What git does not track there is no part of it.
func (w *Workspace) IsHome() bool {
	home, _ := os.UserHomeDir()
	homeInfo, err := os.Stat(home)
	if err != nil {
		return false
	}
	rootInfo, err := os.Stat(w.Root)
	return err == nil && os.SameFile(homeInfo, rootInfo)
}

// checkClaim refuses a folder that lies under the work tree and is a project of its own.
func (w *Workspace) checkClaim(dir string) error {
	for folder := dir; folder != w.Root; folder = filepath.Dir(folder) {
		if Exists(filepath.Join(folder, ".jj")) {
			return fmt.Errorf("%s is a jj workspace, %w, so coco would take %s for it; use a git worktree, or colocate it with git", folder, ErrNoRepository, w.Root)
		}
	}
	if dir != w.Root && w.IsHome() {
		return fmt.Errorf("%s is %w of its own, only the one in your home folder; run `git init` here, or change to %s to work on that one", dir, ErrNoRepository, w.Root)
	}
	return nil
}
