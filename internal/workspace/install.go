package workspace

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// UserInstallRecord is the file that exists while coco is installed for all of
// the user's repositories. It is "" if there is no state folder.
func UserInstallRecord() string {
	state, err := StateDir()
	if err != nil {
		return ""
	}
	return filepath.Join(state, "install.json")
}

// UserInstalled reports whether coco is installed for all of the user's repositories.
func UserInstalled() bool { return Exists(UserInstallRecord()) }

// InstallRecord is what `coco install` keeps in git's folder, out of the reach of `git clean`.
// A plain folder has it in its share of the state folder, where no archive can plant one.
func (w *Workspace) InstallRecord() string {
	if w.InGit() {
		return filepath.Join(w.CommonDir, "coco", "install.json")
	}
	if share := w.RepositoryDir(); share != "" {
		return filepath.Join(share, "install.json")
	}
	return ""
}

// InstalledAround returns the nearest plain folder around dir in which coco was installed, or nil.
// That may be a project whose repository has since been deleted.
func InstalledAround(dir string) *Workspace {
	folder := Plain(dir)
	for isFirst := true; at(folder.Root) == nil; isFirst = false {
		// Only the first is worth the search for its record, on a path that every hook takes.
		if (isFirst || Exists(folder.Path(ConfigFile))) && folder.Installed() {
			return folder
		}
		parent := filepath.Dir(folder.Root)
		if parent == folder.Root {
			break
		}
		folder = &Workspace{Root: parent, MainRoot: parent}
	}
	return nil
}

// ToInstallIn returns the work tree around a folder, else the plain folder around it that has an install, else the folder.
func ToInstallIn(dir string) (*Workspace, error) {
	ws, err := Find(dir)
	if errors.Is(err, ErrNoRepository) {
		return cmp.Or(InstalledAround(dir), Plain(dir)), nil
	}
	return ws, err
}

// DisplacedDir keeps the files that a forced restore moved aside.
func (w *Workspace) DisplacedDir() string { return filepath.Join(w.CommonDir, "coco", "displaced") }

// Installed reports whether coco was installed in this repository or folder, so that its
// hooks may keep their logs in the work tree. A bare .cocoplus folder is not
// enough: it may be CocoPlus's alone.
func (w *Workspace) Installed() bool {
	if w.Linked() && Exists(w.Main().Path(UninstalledMarker)) && !Exists(w.Path(ConfigFile)) {
		return false
	}
	// A checkpoint makes run/ too, which must not invite a user-level hook to write here.
	here := Exists(w.Path(ConfigFile)) || Exists(w.InstallRecord()) || (w.InGit() && Exists(w.Path(RunDir)) && !UserInstalled())
	return (here && !Exists(w.Path(UninstalledMarker))) || (w.Linked() && w.Main().Installed())
}

// Hooked reports whether an agent's hooks act here, by either kind of install.
func (w *Workspace) Hooked() bool { return w.Installed() || UserInstalled() }

// SettingsGone reports whether the config.toml that came with the install has been deleted.
func (w *Workspace) SettingsGone() bool {
	return !Exists(w.Path(ConfigFile)) && !Exists(w.Main().Path(ConfigFile)) && Exists(w.InstallRecord())
}

// PinKey writes the repository's key into git's folder, so that it also holds
// through a move to another disk or into a container.
func (w *Workspace) PinKey() error {
	folder, err := w.Private()
	if err != nil {
		return err
	}
	folder.Close()
	if !w.InGit() {
		return nil
	}
	return Pin(w.CommonDir, w.repositoryKey())
}

// Pin gives a git folder the share of the state folder that has some key.
func Pin(commonDir, key string) error {
	if key == pinnedKey(commonDir) {
		return nil
	}
	return ReplaceFile(pinFile(commonDir), []byte(key+"\n"), 0o644)
}

// UnpinKey takes back what PinKey wrote, unless only that still leads to the repository's share.
func (w *Workspace) UnpinKey() error {
	if !w.InGit() || w.repositoryKey() != w.ownKey() {
		return nil
	}
	return os.RemoveAll(pinFile(w.CommonDir))
}
