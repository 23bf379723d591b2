package hooks

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/program"
	"coco/internal/workspace"
)

const (
	// afterLook is the part of the deadline that a look leaves for the rest of the hook.
	afterLook = 100 * time.Millisecond
	// catchUpDeadline bounds the process that finishes a look, for which nobody waits.
	catchUpDeadline = 5 * time.Minute
	catchUpHook     = "history"
)

// look tells the history of the event, and notes which files changed. It runs
// before the session's lock is taken, so that parallel hooks do not wait for it.
func (h *agentHook) look(concern *history.Concern) error {
	if concern == nil || (!h.ws.InGit() && h.orphan == nil) {
		return nil
	}
	if concern.Destroys && h.event.Kind == agent.BeforeTool {
		h.call.allowSnapshot()
	}
	debug.SetGCPercent(400) // a large tree's rows would start a collection that frees nothing
	kept, err := h.openHistory()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(context.Background(), h.call.due.Add(-clock.Limit(afterLook)))
	defer cancel()
	outcome, err := kept.Observe(ctx, concern, h.adapter.Name())
	h.changed = outcome.Changed
	if outcome.Unfinished {
		err = errors.Join(err, program.Detach("hook", catchUpHook, h.ws.Root))
	}
	return err
}

func (h *agentHook) openHistory() (*history.History, error) {
	if h.orphan != nil {
		return h.orphan, nil
	}
	return history.Open(h.ws, h.settings.History, h.now)
}

// runCatchUp is the process that a hook starts for what it has no time for.
func runCatchUp(call *invocation, root string) error {
	call.watchdog.Reset(catchUpDeadline)
	ws, err := workspace.Find(root)
	if err != nil {
		return nil // the work tree has gone meanwhile
	}
	call.ws.Store(ws)
	kept, err := history.Find(ws, config.Load(ws).History, clock.Now())
	if errors.Is(err, history.ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	return kept.CatchUp()
}
