package session

import (
	"os"
	"path/filepath"

	"coco/internal/workspace"
)

// PlainFolder returns the nearest folder around dir, outside git, in which a
// session has run. It is nil if there is none.
func PlainFolder(dir string) *workspace.Workspace {
	for folder := workspace.Plain(dir); folder.PrivateDir() != ""; folder = workspace.Plain(filepath.Dir(folder.Root)) {
		if _, err := os.Stat(filepath.Join(folder.PrivateDir(), indexFile)); err == nil {
			return folder
		}
		if folder.Root == filepath.Dir(folder.Root) {
			break
		}
	}
	return nil
}
