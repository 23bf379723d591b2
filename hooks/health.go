package hooks

import (
	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
)

// observeHealth keeps what is learned of the window, logs a sample after each call, and
// acts on auto_snapshot at the critical notice.
func observeHealth(m *moment) error {
	if m.step.HasGiven(string(health.Critical)) && m.settings.Recovery.AutoSnapshot {
		m.autoSnapshot("at the critical notice")
	}
	if !m.settings.Health.Enabled || m.event.SubAgent {
		return nil
	}
	if m.settings.Health.Learn {
		m.call.guard(func() error { return health.Learn(m.state) })
	}
	if m.event.Kind != agent.AfterTool || m.folder == nil {
		return nil
	}
	gauge, _ := health.MeasureSession(m.ws, &m.state.Meter, m.settings.Health) // its rule has reported any fault
	return health.LogSample(m.folder, gauge, session.Stem(m.state.ID), m.now)
}
