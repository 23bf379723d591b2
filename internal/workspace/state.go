package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// StateVariable moves the state folder, as for a dev container.
const StateVariable = "COCO_STATE_DIR"

// ScratchDir holds the drafts of the state folder, and of each share of it.
const ScratchDir = "tmp"

// StateDir is the user's state folder, which holds all that is private. It may not exist yet.
func StateDir() (string, error) {
	usual, err := usualStateDir()
	if err != nil {
		return "", err
	}
	return orShelter(usual), nil
}

func usualStateDir() (string, error) {
	if dir := os.Getenv(StateVariable); dir != "" {
		if !filepath.IsAbs(dir) {
			return "", fmt.Errorf("%s is %q; make it an absolute path", StateVariable, dir)
		}
		return filepath.Clean(dir), nil
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "coco"), nil
	}
	base, err := systemStateDir()
	if err != nil {
		return "", fmt.Errorf("coco has no folder for its state: %w; set %s", err, StateVariable)
	}
	return filepath.Join(base, "coco"), nil
}

func systemStateDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // Application Support
	default:
		home, err := os.UserHomeDir()
		return filepath.Join(home, ".local", "state"), err
	}
}

// OpenState opens the state folder, making it if need be.
func OpenState() (*Folder, error) {
	dir, err := StateDir()
	if err != nil {
		return nil, err
	}
	return createPrivate(dir)
}

// OpenPrivate opens the state folder or one in it, and makes nothing. The error
// matches fs.ErrNotExist if there is none.
func OpenPrivate(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Folder{root: root, private: true}, nil
}

func createPrivate(dir string) (*Folder, error) {
	folder, err := OpenPrivate(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			folder, err = OpenPrivate(dir)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use coco's state folder: %w; make it writable, or set %s", err, StateVariable)
	}
	return folder, nil
}
