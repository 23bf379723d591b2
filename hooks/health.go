package hooks

import (
	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
)

// observeHealth keeps what is learned of the window, logs a sample after each call, and
// acts on auto_snapshot at the critical notice.
func observeHealth(h *agentHook) error {
	if h.step.HasGiven(string(health.Critical)) && h.settings.Recovery.AutoSnapshot {
		h.autoSnapshot("at the critical notice")
	}
	if !h.settings.Health.Enabled || h.event.SubAgent {
		return nil
	}
	if h.settings.Health.Learn {
		h.call.guard(func() error { return health.Learn(h.state) })
	}
	if h.event.Kind != agent.AfterTool || h.folder == nil {
		return nil
	}
	gauge, _ := health.MeasureSession(h.ws, &h.state.Meter, h.settings.Health) // its rule has reported any fault
	return health.LogSample(h.folder, gauge, session.Stem(h.state.ID), h.now)
}
