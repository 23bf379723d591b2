package history

import (
	"errors"
	"slices"
	"time"

	"coco/internal/config"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Losses lists a work tree's discards that have not been undone, newest first:
// a session's own, and anyone's of the last day.
func Losses(ws *workspace.Workspace, settings config.History, sessionID string, now time.Time) []Loss {
	if !settings.Enabled || !ws.InGit() {
		return nil
	}
	h, err := Find(ws, settings, now)
	if err != nil {
		return nil
	}
	// A command that deleted the hook entries, or that the client did not outlive, has not been looked into.
	calls, _ := h.pending()
	if slices.ContainsFunc(calls, func(c *call) bool { return len(c.Found) == 0 && (c.shell.Destroys || time.Since(c.Began) > runningFor) }) {
		_ = h.Refresh() // the last look will do
	}
	last, _ := peek(h.dir)
	slices.Reverse(last.Losses)
	return slices.DeleteFunc(last.Losses, func(loss Loss) bool {
		return h.isExpired(loss.Time) || (loss.Session != sessionID && now.Sub(loss.Time) > day)
	})
}

// Health is how a history is doing.
type Health struct {
	Steps int
	Bytes int64
	// Sparing is why not every call gets a step, or "".
	Sparing string
	// Full is set when nothing more is stored, because the disk is nearly full.
	Full    bool
	LeftOut []snapshot.Failure
}

// Health takes no look, and changes nothing.
func (h *History) Health() (Health, error) {
	health := Health{Sparing: h.sparing(day), Full: spareBytes(h.dir) <= 0}
	err := h.load()
	switch {
	case errors.Is(err, survey.ErrDamaged):
		return health, DamageError{h.folder.Path(stateFile)}
	case err != nil || h.tree == nil:
		return health, err
	}
	health.Steps, health.Bytes, health.LeftOut = h.state.Last+1-h.state.First, h.state.Bytes, h.tree.LeftOut()
	return health, nil
}
