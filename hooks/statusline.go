package hooks

import (
	"cmp"
	"io"
	"os"
	"time"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
)

// statusPatience is how long to wait for a payload that may never come.
const statusPatience = 200 * time.Millisecond

// StatusLine measures the session that a status-line payload describes, and
// reports whether stdin held one. It keeps the window that the payload implies,
// which no hook is told.
func StatusLine(stdin io.Reader) (sessionID string, gauge health.Gauge, found bool) {
	arrived := make(chan string, 1)
	go func() {
		payload, _ := readPayload(stdin)
		arrived <- payload
	}()
	var status agent.StatusLine
	select {
	case payload := <-arrived:
		status, found = registry.StatusLine(payload)
	case <-time.After(clock.Limit(statusPatience)):
	}
	if !found {
		return "", health.Gauge{}, false
	}
	ws := placeOf(cmp.Or(status.Dir, "."), "")
	meter := knownMeter(ws, status)
	// The payload is fresher than any hook, also when it has no reading.
	meter.Tokens, meter.Measured = 0, true
	meter.Observe(status.Usage, 0)
	if meter.Window.Size == 0 {
		meter.Window = registry.StatusLineWindow(status, os.Getenv)
	}
	meter.Shown = cmp.Or(status.Window, meter.Shown)
	return status.SessionID, health.Measure(&meter, session.MeterFile{}, config.Load(ws).Health), true
}

func knownMeter(ws *workspace.Workspace, status agent.StatusLine) session.Meter {
	if ws == nil {
		return session.Meter{}
	}
	store := session.NewStore(ws)
	state, _ := store.Load(status.SessionID)
	if state == nil {
		return session.Meter{}
	}
	if status.Window.Size > 0 && status.Window != state.Meter.Shown {
		// If this fails, the hooks go on with the window that they worked out.
		_ = store.Update(state.ID, func(state *session.Record) { state.Meter.Shown = status.Window })
	}
	return state.Meter
}
