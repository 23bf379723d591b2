package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"coco/internal/history/store"
	"coco/internal/workspace"
)

// A commit or a restore of coco's must be undoable even where the place has no history, has it switched off,
// or cannot write the state folder. It then goes in the annex, a history inside git's folder. No hook looks
// there, and it keeps nothing but the steps of the latest such operation and the bytes that they replaced.

func annexOf(ws *workspace.Workspace) string { return filepath.Join(ws.GitStateDir(), folderName) }

// ForOperation opens the history in which a commit or a restore is to be a step.
func (a *Archive) ForOperation(ws *workspace.Workspace) (*History, error) {
	if h, err := a.Find(ws); err == nil && h.settings.Enabled && h.exclusively(h.load) == nil {
		return h, nil
	}
	if err := os.MkdirAll(annexOf(ws), 0o700); err != nil {
		return nil, UnwritableError{err}
	}
	return a.openAnnex(annexOf(ws), ws)
}

// ForDryRun opens a history that lasts only as long as a scratch folder, so that nothing else is written.
func (a *Archive) ForDryRun(ws *workspace.Workspace, scratch string) (*History, error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	return a.openAnnex(dir, ws)
}

func (a *Archive) openAnnex(dir string, ws *workspace.Workspace) (*History, error) {
	folder, err := workspace.OpenPrivate(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the history: %w", err)
	}
	h := &History{archive: a, now: a.now, ctx: context.Background(), dir: dir, folder: folder, blobs: store.Open(dir), isAnnex: true}
	h.enter(ws)
	h.settings = a.settingsOf(ws).History
	h.settings.Enabled = false
	return h, nil
}

// PurgeAnnex deletes a work tree's annex, if it has one.
func PurgeAnnex(ws *workspace.Workspace) error {
	if !ws.InGit() {
		return nil
	}
	return os.RemoveAll(annexOf(ws))
}

// takesStep reports whether a step is to be stored.
func (h *History) takesStep(step *Step) bool {
	return h.settings.Enabled || (h.isAnnex && step.By != ByPerson)
}

// shownID is a step's id for the user, or "" if `coco undo` would not find it.
func (h *History) shownID(step *Step) string {
	if h.isAnnex {
		return ""
	}
	return step.ID
}

// trimAnnex drops what came before the latest operation. The caller holds the lock.
func (h *History) trimAnnex() error {
	if !h.isAnnex {
		return nil
	}
	op, err := h.lastOperation()
	if op == nil {
		return err
	}
	first, oldest := h.state.First, op.steps[len(op.steps)-1].number()
	if first == oldest {
		return nil
	}
	h.state.First = oldest
	if err := h.save(); err != nil {
		return err
	}
	for number := first; number < oldest; number++ {
		err = errors.Join(err, h.folder.Remove(stepsDir+"/"+h.state.idOf(number)))
	}
	needed := map[string]bool{}
	for step, damage := range h.newestFirst(0) {
		if damage != nil {
			return damage
		}
		for _, id := range step.blobs() {
			needed[id] = true
		}
	}
	_, sweepErr := h.blobs.Sweep(needed)
	return errors.Join(err, sweepErr)
}
