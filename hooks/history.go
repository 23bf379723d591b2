package hooks

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/history"
	"coco/internal/program"
	"coco/internal/session"
	"coco/internal/workspace"
)

const (
	// afterLook is the part of the deadline that a look leaves for the rest of the hook.
	afterLook = 100 * time.Millisecond
	// catchUpDeadline bounds the process that finishes a look, for which nobody waits.
	catchUpDeadline = 30 * time.Minute
	catchUpHook     = "history"
)

// lookTime is a hook's history.Deadline.
type lookTime struct {
	call *invocation
	ctx  context.Context
}

func (t *lookTime) Context() context.Context {
	if t.ctx == nil {
		t.ctx = clock.Until(t.call.due.Add(-clock.Limit(afterLook)))
	}
	return t.ctx
}

func (t *lookTime) Extend() {
	t.call.allowSnapshot()
	t.ctx = nil
}

// look tells the history of the event, and notes which files changed. It runs
// before the session's lock is taken, so that parallel hooks do not wait for it.
func (h *agentHook) look(concern *history.Concern) error {
	if concern == nil {
		return nil
	}
	debug.SetGCPercent(400) // a large tree's rows would start a collection that frees nothing
	debug.SetMemoryLimit(memoryLimit)
	place, err := history.NewArchive(h.now).Under(h.ws, h.settings).Open(h.ws)
	if err != nil {
		return err
	}
	h.looked, err = place.Observe(&lookTime{call: h.call}, concern, h.adapter.Name())
	if h.looked.Shelter != nil {
		return err // another process would lose the state folder from under it
	}
	for _, root := range h.looked.Unfinished {
		err = errors.Join(err, program.Detach("hook", catchUpHook, root))
	}
	return err
}

// memoryLimit is where the collector starts to work harder, whatever that costs in time.
const memoryLimit = 100 << 20

// postLapses leaves the user word of what the history does not cover, once in a session for each kind.
func (h *agentHook) postLapses() {
	for _, lapse := range h.looked.Lapses {
		if h.state.Once("lapse/" + lapse.Kind) {
			h.state.Post(session.Message{Kind: "uncovered", User: "coco: " + lapse.Fact})
		}
	}
}

// unwritableNews is what the user hears, once in a session, if a fault has come from a state folder that is full or read-only.
func (h *agentHook) unwritableNews() string {
	if !h.event.Reach.User || h.event.SubAgent || !h.settings.History.Enabled {
		return ""
	}
	lapse := history.UnwritableLapse()
	if lapse.Kind == "" {
		return ""
	}
	spare, err := workspace.OpenSpare(true)
	if err == nil {
		defer spare.Close()
		var isFirst bool
		if isFirst, err = spare.Claim("told/" + session.Stem(h.event.SessionID)); err == nil && !isFirst {
			return ""
		}
	}
	if err != nil && h.event.Kind != agent.Prompt {
		return "" // with nowhere to note that it was said, each call would say it
	}
	return "coco: " + lapse.Fact
}

// runCatchUp is the process that a hook starts for what it has no time for.
func runCatchUp(call *invocation, root string) error {
	call.watchdog.Reset(catchUpDeadline)
	debug.SetMemoryLimit(memoryLimit)
	call.ws.Store(workspace.At(root))
	return history.NewArchive(clock.Now()).CatchUp(root)
}
