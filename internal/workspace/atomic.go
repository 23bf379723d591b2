package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"coco/internal/disk"
)

// DraftPrefix starts the name of a file that is still being written.
const DraftPrefix = ".coco-draft-"

// ReplaceFile durably replaces a file outside coco's folder, whole or not at
// all. An existing file keeps its mode, and a symlink keeps pointing at it.
func ReplaceFile(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, statErr := os.Stat(path)
	if statErr == nil {
		mode = existing.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := replaceIn(root, DraftName(), filepath.Base(path), writing(data), mode, true); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if statErr == nil {
		return os.Chmod(path, mode) // the umask may have narrowed it
	}
	return nil
}

// DraftName is a new name for such a file.
func DraftName() string { return DraftPrefix + strconv.FormatUint(rand.Uint64(), 36) }

func writing(data []byte) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	}
}

func replaceIn(root *os.Root, draft, name string, write func(io.Writer) error, mode fs.FileMode, durable bool) error {
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = write(file)
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = disk.WhenFree(func() error { return root.Rename(draft, name) })
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}
