package workspace

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// Each repository has a share of the state folder, and each of its work trees a
// share of that:
//
//	repositories/<repository key>/place             where it was last seen
//	repositories/<repository key>/trees/<tree key>/
const (
	repositoriesDir = "repositories"
	treesDir        = "trees"
	placeFile       = "place"
	mainTree        = "main"
)

// Key names a work tree for as long as it lives, wherever it is moved. A new
// one at the same path has another.
type Key struct {
	Repository string
	Tree       string
}

// Key identifies this work tree, or this plain folder, without writing anything.
func (w *Workspace) Key() Key { return Key{w.repositoryKey(), w.treeKey()} }

// place is the folder that stands for the repository.
func (w *Workspace) place() string { return cmp.Or(w.CommonDir, w.Root) }

func (w *Workspace) ownKey() string { return digest(birthmark(w.place())) }

func (w *Workspace) repositoryKey() string {
	own := w.ownKey()
	pinned := pinnedKey(w.CommonDir)
	if pinned == "" || pinned == own {
		return own
	}
	// The repository was moved to another disk, or copied. Only an original stays behind.
	place, _ := os.ReadFile(filepath.Join(repositoryDir(pinned), placeFile))
	isCopy := string(place) != w.place() && pinnedKey(string(place)) == pinned
	if isCopy || Exists(repositoryDir(own)) {
		return own
	}
	return pinned
}

func (w *Workspace) treeKey() string {
	if w.GitDir == w.CommonDir {
		return mainTree
	}
	// git writes this file once, when it adds the worktree.
	var added int64
	if info, err := os.Stat(filepath.Join(w.GitDir, "commondir")); err == nil {
		added = info.ModTime().UnixNano()
	}
	return digest(filepath.Base(w.GitDir) + " " + strconv.FormatInt(added, 10))
}

func digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return fmt.Sprintf("%016x", hash.Sum64())
}

func pinFile(commonDir string) string { return filepath.Join(commonDir, "coco", "state-key") }

func pinnedKey(commonDir string) string {
	if commonDir == "" {
		return ""
	}
	data, _ := os.ReadFile(pinFile(commonDir))
	key := strings.TrimSpace(string(data))
	if _, err := strconv.ParseUint(key, 16, 64); err != nil {
		return ""
	}
	return key
}

func repositoryDir(key string) string {
	state, err := StateDir()
	if err != nil {
		return ""
	}
	return filepath.Join(state, repositoriesDir, key)
}

// RepositoryDir is the share of the whole repository, or "" if there is no state folder.
func (k Key) RepositoryDir() string { return repositoryDir(k.Repository) }

// Repositories lists the keys of all repositories that have a share in the state folder.
func Repositories(state *Folder) (keys []string) {
	entries, _ := state.ReadDir(repositoriesDir)
	for _, entry := range entries {
		keys = append(keys, entry.Name())
	}
	return keys
}

// Dir is the work tree's share of the state folder, or "" if there is no state folder.
func (k Key) Dir() string {
	repository := repositoryDir(k.Repository)
	if repository == "" {
		return ""
	}
	return filepath.Join(repository, treesDir, k.Tree)
}

// Name is the same share as a name in the state folder.
func (k Key) Name() string { return path.Join(repositoriesDir, k.Repository, treesDir, k.Tree) }

// RemoveShare deletes the work tree's share, and with the last one the repository's.
func (k Key) RemoveShare() {
	_ = os.RemoveAll(k.Dir())
	if os.Remove(filepath.Dir(k.Dir())) == nil {
		_ = os.Remove(filepath.Join(repositoryDir(k.Repository), placeFile))
		_ = os.Remove(repositoryDir(k.Repository))
	}
}

// IsMain reports whether the key is that of a repository's main checkout.
func (k Key) IsMain() bool { return k.Tree == mainTree }

// Keys lists the work trees that have a share in the state folder, removed
// ones too: those of one repository, or for "" of all.
func Keys(state *Folder, repository string) []Key {
	var keys []Key
	if repository == "" {
		for _, one := range Repositories(state) {
			keys = append(keys, Keys(state, one)...)
		}
		return keys
	}
	entries, _ := state.ReadDir(path.Join(repositoriesDir, repository, treesDir))
	for _, entry := range entries {
		keys = append(keys, Key{repository, entry.Name()})
	}
	return keys
}

// RepositoryDir is the share of the whole repository: it holds the PrivateDir
// of each work tree, removed ones too. It is "" if there is no state folder.
func (w *Workspace) RepositoryDir() string { return repositoryDir(w.repositoryKey()) }

// PrivateDir is this work tree's share of the state folder, which may not exist
// yet. It is "" if there is no state folder.
func (w *Workspace) PrivateDir() string { return w.Key().Dir() }

// Private opens this work tree's share of the state folder, making it if need be.
func (w *Workspace) Private() (*Folder, error) {
	if _, err := StateDir(); err != nil {
		return nil, err
	}
	key := w.Key()
	folder, err := createPrivate(key.Dir())
	if err != nil {
		return nil, err
	}
	file := filepath.Join(repositoryDir(key.Repository), placeFile)
	if place, _ := os.ReadFile(file); string(place) != w.place() {
		_ = ReplaceFile(file, []byte(w.place()), 0o600) // a read-only share is still worth reading
	}
	return folder, nil
}
