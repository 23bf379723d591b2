package history

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/workspace"
)

// stored is a history as the state folder has it, whatever has become of its work tree.
type stored struct {
	state
	key workspace.Key
	dir string
}

// allStored lists every history on the machine, the one last looked at first.
func allStored() []stored {
	dir, err := workspace.StateDir()
	if err != nil {
		return nil
	}
	folder, err := workspace.OpenPrivate(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	var all []stored
	for _, key := range workspace.Keys(folder, "") {
		dir := filepath.Join(key.Dir(), folderName)
		if found, ok := peek(dir); ok {
			all = append(all, stored{found, key, dir})
		}
	}
	slices.SortStableFunc(all, func(a, b stored) int { return b.Looked.Compare(a.Looked) })
	return all
}

// workTree returns the work tree, if it is still where it was.
func (s stored) workTree() *workspace.Workspace {
	if ws, err := workspace.Find(string(s.Root)); err == nil && ws.Key() == s.key {
		return ws
	}
	return nil
}

func (s stored) open(settings config.History, now time.Time) (*History, error) {
	ws := s.workTree()
	abandoned := ws == nil
	if abandoned {
		ws = &workspace.Workspace{Root: string(s.Root), MainRoot: string(s.Root)}
	}
	h, err := openAt(s.dir, ws, settings, now)
	if err != nil {
		return nil, err
	}
	h.abandoned, h.state = abandoned, s.state
	// A removed worktree's commits are still in the repository that it belonged to.
	repository := string(s.Repository)
	if _, err := os.Stat(filepath.Join(repository, "HEAD")); abandoned && err == nil {
		h.repo = git.Open(&workspace.Workspace{Root: repository, GitDir: repository, CommonDir: repository})
	}
	return h, nil
}

// openStored opens those of the machine's histories that are wanted, and can be opened.
func openStored(wanted func(stored) bool, settings config.History, now time.Time) (found []*History) {
	for _, other := range allStored() {
		if !wanted(other) {
			continue
		}
		if h, err := other.open(settings, now); err == nil {
			found = append(found, h)
		}
	}
	return found
}

func (s *state) isNear(ws *workspace.Workspace) bool {
	return string(s.Repository) == ws.CommonDir || ws.Holds(string(s.Root))
}

// FindAbandoned opens the history of a work tree around dir whose repository has been deleted, or returns ErrNone.
func FindAbandoned(dir string, settings config.History, now time.Time) (*History, error) {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for _, other := range allStored() {
		root := string(other.Root)
		_, noRepository := os.Lstat(filepath.Join(root, ".git"))
		if strings.HasPrefix(dir+string(filepath.Separator), root+string(filepath.Separator)) && noRepository != nil {
			return other.open(settings, now)
		}
	}
	return nil, ErrNone
}

// DeletedBy opens the history of a work tree whose repository went during the call
// that an event ends, or returns ErrNone. The concern may be nil.
func DeletedBy(concern *Concern, settings config.History, now time.Time) (*History, error) {
	if concern == nil || concern.event.Kind != agent.AfterTool || len(concern.writers) == 0 {
		return nil, ErrNone
	}
	event := concern.event
	h, err := FindAbandoned(cmp.Or(event.Dir, "."), settings, now)
	if err != nil {
		return nil, err
	}
	beganThere := func(tool writer) bool { return h.readCall(callName(event.SessionID, tool.Call)) != nil }
	if !h.state.Keeping || !slices.ContainsFunc(concern.writers, beganThere) {
		h.folder.Close()
		return nil, ErrNone
	}
	h.repositoryGone = !h.hasObjects()
	return h, nil
}

// Holder opens the history that has a step, in whichever work tree.
func Holder(id string, settings config.History, now time.Time) (*History, error) {
	for _, other := range allStored() {
		if other.has(id) {
			return other.open(settings, now)
		}
	}
	return nil, unknownStep(id)
}

// IsNear reports whether the history is that of a worktree or a submodule of a work tree, or of an earlier repository in it.
func (h *History) IsNear(ws *workspace.Workspace) bool { return h.state.isNear(ws) }

// Others opens the histories of a repository's removed worktrees, or with no
// work tree, all that there are.
func Others(ws *workspace.Workspace, settings config.History, now time.Time) []*History {
	return openStored(func(other stored) bool {
		return ws == nil || (other.key.Repository == ws.Key().Repository && other.key != ws.Key() && other.workTree() == nil)
	}, settings, now)
}

// inherit gives a new repository the history of the one that stood at its path, if
// a call that is still under way replaced it, as `rm -rf .git && git init` does.
func inherit(ws *workspace.Workspace, dir string) bool {
	for _, other := range allStored() {
		if string(other.Root) != ws.Root {
			continue
		}
		h, err := openAt(other.dir, ws, config.History{}, time.Time{})
		if err != nil {
			continue
		}
		calls := h.openCalls()
		h.folder.Close()
		if slices.ContainsFunc(calls, func(c *call) bool { return time.Since(c.Began) < abandonedAfter && !c.Background && len(c.Found) == 0 }) {
			return os.MkdirAll(filepath.Dir(dir), 0o700) == nil && os.Rename(other.dir, dir) == nil
		}
	}
	return false
}
