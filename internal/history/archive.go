package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Archive is all the histories on this machine.
type Archive struct {
	// now dates the steps.
	now time.Time
	// Clock is the time by which files' times and running calls go.
	Clock func() time.Time

	settings map[string]*config.Settings // by root
	// isExcluded is the user's hooks.exclude.
	isExcluded func() func(path string) bool
}

// NewArchive opens nothing yet.
func NewArchive(now time.Time) *Archive {
	return &Archive{
		now: now, Clock: time.Now, settings: map[string]*config.Settings{},
		isExcluded: sync.OnceValue(func() func(string) bool { return config.Load(nil).Hooks.Excluder() }),
	}
}

// Under spares reading a place's settings again.
func (a *Archive) Under(ws *workspace.Workspace, settings *config.Settings) *Archive {
	a.settings[ws.Root] = settings
	return a
}

func (a *Archive) settingsOf(ws *workspace.Workspace) *config.Settings {
	if a.settings[ws.Root] == nil {
		a.settings[ws.Root] = config.Load(ws)
	}
	return a.settings[ws.Root]
}

// Open opens a place's history, making its folder if need be.
func (a *Archive) Open(ws *workspace.Workspace) (*History, error) {
	h, err := a.Find(ws)
	if !errors.Is(err, ErrNone) {
		return h, err
	}
	private, err := ws.Private()
	if err != nil {
		return nil, err
	}
	defer private.Close()
	if err := os.MkdirAll(private.Path(folderName), 0o700); err != nil {
		return nil, err
	}
	return a.openAt(ws.Key(), ws)
}

// Find opens a place's history, or returns ErrNone.
func (a *Archive) Find(ws *workspace.Workspace) (*History, error) {
	if _, err := workspace.StateDir(); err != nil {
		return nil, err
	}
	key := ws.Key()
	h, err := a.openAt(key, ws)
	if !errors.Is(err, ErrNone) {
		return h, err
	}
	// A key does not outlast the folder or the repository that it stands for.
	for _, earlier := range allStored() {
		switch {
		case string(earlier.Root) != ws.Root:
		case !ws.InGit():
			return a.openAt(earlier.key, ws)
		case a.isContinuedBy(earlier, key) && earlier.moveTo(key) == nil:
			return a.openAt(key, ws)
		}
	}
	return nil, ErrNone
}

// isContinuedBy reports whether a new repository takes over the history of its path. It does if the place had
// none at the last look, or if a call that is still under way replaced it, as `rm -rf .git && git init` does.
// Otherwise it may be quite another project.
func (a *Archive) isContinuedBy(earlier stored, key workspace.Key) bool {
	if !key.IsMain() || !earlier.key.IsMain() {
		return false
	}
	if !earlier.Git.exist() {
		return true
	}
	h, err := a.open(earlier)
	if err != nil {
		return false
	}
	defer h.folder.Close()
	return slices.ContainsFunc(h.openCalls(), func(c *call) bool {
		return a.Clock().Sub(c.Began) < abandonedAfter && !c.Background && len(c.Found) == 0
	})
}

func (a *Archive) openAt(key workspace.Key, ws *workspace.Workspace) (*History, error) {
	dir := filepath.Join(key.Dir(), folderName)
	folder, err := workspace.OpenPrivate(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the history: %w", err)
	}
	h := &History{archive: a, now: a.now, ctx: context.Background(), key: key, dir: dir, folder: folder, blobs: store.Open(dir)}
	h.enter(ws)
	h.settings = a.settingsOf(ws).History
	h.settings.Enabled = h.settings.Enabled && !h.isStillOptedOut()
	return h, nil
}

// enter sets where the place is. A repository that git itself would refuse counts as none.
func (h *History) enter(ws *workspace.Workspace) {
	if ws.InGit() && !isWholeGitFolder(ws.CommonDir) {
		ws = plain(ws.Root)
	}
	h.ws, h.repo, h.names = ws, git.Open(ws).WithContext(h.ctx), namer{ws: ws}
}

func plain(root string) *workspace.Workspace { return &workspace.Workspace{Root: root, MainRoot: root} }

// stored is a history as the state folder has it, whatever has become of its place.
type stored struct {
	state
	key workspace.Key
}

func (s stored) dir() string { return filepath.Join(s.key.Dir(), folderName) }

func (s stored) moveTo(key workspace.Key) error {
	if err := os.MkdirAll(key.Dir(), 0o700); err != nil {
		return err
	}
	return os.Rename(s.dir(), stored{key: key}.dir())
}

func allKeys() []workspace.Key {
	dir, err := workspace.StateDir()
	if err != nil {
		return nil
	}
	folder, err := workspace.OpenPrivate(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	return workspace.Keys(folder, "")
}

// allStored lists every history on the machine, the one last looked at first.
func allStored() (all []stored) {
	for _, key := range allKeys() {
		if found, ok := peek(stored{key: key}.dir()); ok {
			all = append(all, stored{found, key})
		}
	}
	slices.SortStableFunc(all, func(a, b stored) int { return b.Looked.Compare(a.Looked) })
	return all
}

// workTree returns the work tree or the plain folder, if it is still where it was.
func (s stored) workTree() *workspace.Workspace {
	if ws, err := workspace.Find(string(s.Root)); err == nil && ws.Key() == s.key {
		return ws
	}
	if ws := workspace.At(string(s.Root)); !ws.InGit() && s.Repository == "" && workspace.Exists(ws.Root) {
		return ws
	}
	return nil
}

// open takes a place that has lost its repository for a plain folder.
func (a *Archive) open(s stored) (*History, error) {
	ws := s.workTree()
	if ws == nil {
		ws = plain(string(s.Root))
	}
	h, err := a.openAt(s.key, ws)
	if err != nil {
		return nil, err
	}
	h.state = s.state
	if !workspace.Exists(ws.Root) { // its own settings have gone with it
		h.settings.Enabled = h.settings.Enabled && s.Keeping
	}
	return h, nil
}

// openStored opens those of the machine's histories that are wanted, and can be opened.
func (a *Archive) openStored(wanted func(stored) bool) (found []*History) {
	for _, other := range allStored() {
		if !wanted(other) {
			continue
		}
		if h, err := a.open(other); err == nil {
			found = append(found, h)
		}
	}
	return found
}

// All opens every history.
func (a *Archive) All() []*History { return a.openStored(func(stored) bool { return true }) }

// Around opens the history of the nearest place with no repository that holds a folder, or returns ErrNone.
func (a *Archive) Around(dir string) (*History, error) {
	dir = workspace.Plain(dir).Root
	var nearest *stored
	for _, other := range allStored() {
		isNearer := nearest == nil || len(other.Root) > len(nearest.Root)
		if isNearer && text.PathWithin(string(other.Root), dir) && !workspace.At(string(other.Root)).InGit() {
			nearest = &other
		}
	}
	if nearest == nil {
		return nil, ErrNone
	}
	return a.open(*nearest)
}

// Holder opens the history that has a step, in whichever place.
func (a *Archive) Holder(id string) (*History, error) {
	for _, other := range allStored() {
		if !other.has(id) {
			continue
		}
		if now := workspace.At(string(other.Root)); now.InGit() && now.Key() != other.key {
			// A new repository at its path may take the history over.
			if h, err := a.Find(now); err == nil {
				if h.state, _ = peek(h.dir); h.Has(id) {
					return h, nil
				}
			}
		}
		return a.open(other)
	}
	return nil, UnknownStepError{id}
}

// Gone opens the histories of a repository's removed worktrees, and of the repositories that stood at its path before it.
func (a *Archive) Gone(ws *workspace.Workspace) []*History {
	key := ws.Key()
	return a.openStored(func(other stored) bool {
		isRelated := other.key.Repository == key.Repository || string(other.Root) == ws.Root || string(other.Root) == ws.MainRoot
		return isRelated && other.key != key && other.workTree() == nil
	})
}

// Belonging opens a place's own history, those that Gone gives, and those of the repositories inside it.
func (a *Archive) Belonging(ws *workspace.Workspace) []*History {
	key := ws.Key()
	return a.openStored(func(other stored) bool {
		isInside := text.PathWithin(ws.Root, string(other.Root)) && ws.InGit() && !ws.IsHome()
		isWorktree := other.key.Repository == key.Repository && other.key != key
		if isWorktree {
			return other.workTree() == nil
		}
		return isInside || string(other.Root) == ws.Root
	})
}
