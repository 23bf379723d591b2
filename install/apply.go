package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/disk"
	"coco/internal/workspace"
)

// apply makes every edit, or takes back those it has made.
func apply(edits []*edit) error {
	folders := missingFolders(edits)
	for i, e := range edits {
		err := replace(e.path, e.before, e.after)
		if err == nil {
			continue
		}
		var undoErr error
		for _, made := range slices.Backward(edits[:i]) {
			undoErr = errors.Join(undoErr, replace(made.path, made.after, made.before))
		}
		for _, folder := range slices.Backward(folders) {
			_ = os.Remove(folder) // it may not have been made yet
		}
		if undoErr != nil {
			return fmt.Errorf("%w; taking back the earlier changes failed too (%w); run `coco uninstall`", err, undoErr)
		}
		return fmt.Errorf("%w; nothing was changed, so put that right and run the command again", err)
	}
	return nil
}

// missingFolders lists the folders that the edits would make, parents first.
func missingFolders(edits []*edit) []string {
	var folders []string
	for _, e := range edits {
		for dir := filepath.Dir(e.path); e.after.exists() && !workspace.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func replace(path string, from, to file) error {
	// Agents write to their own settings while they run.
	if now, err := readFile(path); err != nil || now.data != from.data {
		return errors.Join(err, fmt.Errorf("%s changed while coco was at work", path))
	}
	if !to.exists() {
		return os.Remove(path)
	}
	if !from.isLink() && !to.isLink() {
		if err := workspace.ReplaceFile(path, []byte(to.data), to.mode); err != nil {
			return err
		}
		// A new file's mode is the umask's to narrow, but a hook that moves keeps its own.
		if from.mode == to.mode || (!from.exists() && !isChained(path)) {
			return nil
		}
		return os.Chmod(path, to.mode)
	}
	// ReplaceFile would write through a link.
	staged := filepath.Join(filepath.Dir(path), workspace.DraftPrefix+filepath.Base(path))
	_ = os.Remove(staged)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil && to.isLink() {
		err = os.Symlink(to.data, staged)
	} else if err == nil {
		err = workspace.ReplaceFile(staged, []byte(to.data), to.mode)
	}
	if err != nil {
		return err
	}
	return disk.Rename(staged, path)
}
