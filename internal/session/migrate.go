package session

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/workspace"
)

// Version 1 kept its private files in each work tree's .cocoplus/run. They move
// to the state folder one by one and unchanged, so that a move that is cut short
// is finished by the next.
const (
	// refusedMarker is left in a share when git tracks such files, so that git is asked only once.
	refusedMarker = "version1-tracked"
	// supersededSuffix is for the older of two states that one session left in two work trees.
	supersededSuffix = ".superseded"
)

// movedSection is version 1's word that the session went on in another work tree.
const movedSection Section[string] = "moved"

func isVersion1(entry fs.DirEntry) bool {
	switch entry.Name() {
	case sessionsDir, "checkpoints", workspace.ErrorLog, workspace.ErrorLog + ".1", "git-notices.json", "watch-newest", "ctx-introduced":
		return entry.IsDir() || entry.Type().IsRegular()
	}
	return false
}

func hasVersion1(ws *workspace.Workspace) bool {
	entries, _ := os.ReadDir(ws.Path(workspace.RunDir))
	if !ws.InGit() || !slices.ContainsFunc(entries, isVersion1) {
		return false
	}
	_, err := os.Lstat(ws.PrivateDir() + "/" + refusedMarker)
	return err != nil
}

// Migrate moves what version 1 stored in all the work trees of the repository,
// since a session may have left its latest state in any of them.
func (s Store) Migrate() (err error) {
	for _, tree := range s.ws.WorkTrees() {
		if hasVersion1(tree) {
			err = errors.Join(err, s.migrateTree(tree))
		}
	}
	return err
}

// migration is the move of one work tree's files.
type migration struct {
	old, state, share *workspace.Folder
	// tracked files may have come with a clone, and must not pass for the user's words.
	tracked []string
}

func (s Store) migrateTree(tree *workspace.Workspace) (err error) {
	var m migration
	if m.state, err = s.Folder(); err != nil {
		return err
	}
	if m.old, err = tree.Open(); err != nil {
		return err
	}
	defer m.old.Close()
	if m.share, err = tree.Private(); err != nil {
		return err
	}
	defer m.share.Close()
	unlock, err := m.share.Lock("migrate" + lockSuffix)
	if err != nil {
		return err
	}
	defer unlock()
	if !hasVersion1(tree) {
		return nil // another process has just done it
	}
	if m.tracked, err = git.Open(tree).Tracked(workspace.FolderName); err != nil {
		return err
	}
	names, err := m.files()
	if err != nil {
		return err
	}
	// The index goes first: an entry without its file does no harm.
	if err := addToIndex(tree, m.indexEntries(names)...); err != nil {
		return err
	}
	for _, name := range names {
		err = errors.Join(err, m.move(name))
	}
	if err != nil {
		return err
	}
	_ = os.Remove(tree.Path(oldName(sessionsDir)))
	_ = os.Remove(tree.Path(oldName("checkpoints")))
	if hasVersion1(tree) {
		_, err = m.share.Claim(refusedMarker)
	}
	return err
}

func oldName(name string) string { return workspace.RunDir + "/" + name }

// isTracked also covers a folder that is a submodule, and a disk that ignores case.
func (m migration) isTracked(name string) bool {
	whole := strings.ToLower(workspace.FolderName + "/" + oldName(name) + "/")
	return slices.ContainsFunc(m.tracked, func(tracked string) bool { return strings.HasPrefix(whole, strings.ToLower(tracked)+"/") })
}

// files lists what is to be moved, by its name in run/.
func (m migration) files() ([]string, error) {
	entries, err := m.old.ReadDir(workspace.RunDir)
	var names []string
	for _, entry := range entries {
		if !isVersion1(entry) {
			continue
		}
		if !entry.IsDir() {
			names = append(names, entry.Name())
			continue
		}
		inner, innerErr := m.old.ReadDir(oldName(entry.Name()))
		err = errors.Join(err, innerErr)
		for _, file := range inner {
			if file.Type().IsRegular() {
				names = append(names, entry.Name()+"/"+file.Name())
			}
		}
	}
	return slices.DeleteFunc(names, m.isTracked), err
}

func (m migration) indexEntries(names []string) []indexEntry {
	var entries []indexEntry
	for _, name := range names {
		if !strings.HasSuffix(name, stateSuffix) {
			continue
		}
		if record, _ := read(m.old, oldName(name)); record != nil {
			entries = append(entries, indexEntry{record.ID, record.LastActive})
		}
	}
	slices.SortStableFunc(entries, func(a, b indexEntry) int { return b.active.Compare(a.active) })
	return entries
}

func (m migration) move(name string) error {
	switch {
	case path.Dir(name) != sessionsDir || strings.HasPrefix(path.Base(name), Stem("")+"."):
		return m.moveOrSetAside(m.share, name)
	case strings.HasSuffix(name, lockSuffix):
		return m.old.Remove(oldName(name))
	case strings.HasSuffix(name, stateSuffix):
		return m.moveState(name)
	default:
		return m.moveOrSetAside(m.state, name)
	}
}

// moveOrSetAside overwrites nothing that the state folder already has.
func (m migration) moveOrSetAside(to *workspace.Folder, name string) error {
	if _, err := to.Stat(name); err == nil {
		return m.old.MoveTo(to, oldName(name), name+supersededSuffix)
	}
	return m.old.MoveTo(to, oldName(name), name)
}

// moveState lets the later of a session's two states win.
func (m migration) moveState(name string) error {
	unlock, err := m.state.Lock(strings.TrimSuffix(name, stateSuffix) + lockSuffix)
	if err != nil {
		return err
	}
	defer unlock()
	arriving, _ := read(m.old, oldName(name))
	present, _ := read(m.state, name)
	if arriving != nil && present != nil && supersedes(arriving, present) {
		if err := m.state.Rename(name, name+supersededSuffix); err != nil {
			return err
		}
	}
	return m.moveOrSetAside(m.state, name)
}

func supersedes(arriving, present *Record) bool {
	if !arriving.LastActive.Equal(present.LastActive) {
		return arriving.LastActive.After(present.LastActive)
	}
	return *movedSection.Of(present) != "" && *movedSection.Of(arriving) == ""
}
