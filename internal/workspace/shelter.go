package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"coco/internal/disk"
)

// A command such as `rm -rf ~` would take the state folder along with what it holds. For as
// long as one runs, the folder waits in a shelter outside the home, where every coco looks
// first. Where no shelter is on the same disk, its folders are made read-only instead.

// shelteredFile exists while the state folder is sheltered, and says for whom.
const shelteredFile = "sheltered"

// sheltersOf lists where a state folder may wait. The name is one that a new coco can work out.
func sheltersOf(usual string) []string {
	name := ".coco-" + strconv.Itoa(os.Getuid()) + "-" + digest(usual)
	var shelters []string
	if home, err := os.UserHomeDir(); err == nil {
		shelters = append(shelters, filepath.Join(filepath.Dir(home), name))
	}
	if shared := disk.SharedTemp(); shared != "" {
		shelters = append(shelters, filepath.Join(shared, name))
	}
	return shelters
}

// isOwnFolder refuses what another user has put in a place that all can write.
func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && disk.IsOwn(info)
}

func orShelter(usual string) string {
	shelters := sheltersOf(usual)
	if at := slices.IndexFunc(shelters, isOwnFolder); at >= 0 {
		return shelters[at]
	}
	return usual
}

// ShelterState takes the state folder out of a command's reach, if it is in it. Paths
// that were worked out before no longer hold. holder is who may later end the shelter.
func ShelterState(holder string, isDoomed func(path string) bool) error {
	usual, err := usualStateDir()
	if err != nil {
		return err
	}
	dir := orShelter(usual)
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || !isDoomed(resolved) {
		return nil
	}
	if err := os.WriteFile(filepath.Join(dir, shelteredFile), []byte(holder), 0o600); err != nil {
		return err
	}
	for _, shelter := range sheltersOf(usual) {
		parent, err := filepath.EvalSymlinks(filepath.Dir(shelter))
		if err == nil && resolved == dir && !isDoomed(filepath.Join(parent, filepath.Base(shelter))) && os.Rename(dir, shelter) == nil {
			return nil
		}
	}
	return setFolderModes(resolved, 0o500)
}

// StateShelteredFor returns the holder of a shelter, or "" if there is none.
func StateShelteredFor() string {
	dir, err := StateDir()
	if err != nil {
		return ""
	}
	holder, _ := os.ReadFile(filepath.Join(dir, shelteredFile)) // mostly there is none
	return string(holder)
}

// EndShelter brings the state folder back. If it cannot, the shelter goes on serving.
func EndShelter() error {
	usual, err := usualStateDir()
	if err != nil {
		return err
	}
	dir := orShelter(usual)
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil && dir == usual {
		err = setFolderModes(resolved, 0o700)
	}
	if err == nil && dir != usual {
		err = moveHome(dir, usual)
	}
	if err != nil {
		return err
	}
	return os.Remove(filepath.Join(usual, shelteredFile))
}

func moveHome(shelter, usual string) error {
	if err := os.MkdirAll(filepath.Dir(usual), 0o700); err != nil {
		return err
	}
	// A hook that was under way at the move may have begun a folder in the usual place.
	if Exists(usual) {
		if err := os.Rename(usual, filepath.Join(shelter, ScratchDir, DraftName())); err != nil {
			return err
		}
	}
	return os.Rename(shelter, usual)
}

func setFolderModes(top string, mode fs.FileMode) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = os.Chmod(path, mode)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// OpenSpare opens a private folder among the temporary files, for what must be noted
// while the state folder cannot be written. Unless create is set it makes nothing.
func OpenSpare(create bool) (*Folder, error) {
	usual, _ := usualStateDir() // with none, it is all the more needed
	dir := filepath.Join(os.TempDir(), ".coco-spare-"+strconv.Itoa(os.Getuid())+"-"+digest(usual))
	if create {
		_ = os.Mkdir(dir, 0o700) // it may be there already
	}
	if !isOwnFolder(dir) {
		return nil, fs.ErrNotExist
	}
	return OpenPrivate(dir)
}
