package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/workspace"
)

// CopyToWorktree gives a worktree that git has just made the hidden files of the
// main checkout's install. It is for a hook: it only adds files that git ignores,
// waits for no disk, and leaves the record alone, as several may run at once.
func CopyToWorktree(ws *workspace.Workspace) error {
	p := newPlanner(ws)
	if !ws.Linked() || len(p.hidden) == 0 {
		return nil
	}
	var err error
	if p.binary, err = ownBinary(); err != nil {
		return err
	}
	p.planCopies(ws, slices.DeleteFunc(registry.Setups(), func(setup agent.Setup) bool { return !hasEntries(ws.Main(), setup) }))
	for _, e := range p.changes() {
		if !e.before.exists() {
			err = errors.Join(err, createQuickly(e.path, e.after))
		}
	}
	return errors.Join(p.err, err)
}

func createQuickly(path string, content file) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	staged := filepath.Join(filepath.Dir(path), workspace.DraftPrefix+strconv.Itoa(os.Getpid()))
	defer func() { _ = os.Remove(staged) }()
	if err := os.WriteFile(staged, []byte(content.data), content.mode); err != nil {
		return err
	}
	return os.Rename(staged, path)
}
