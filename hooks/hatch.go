package hooks

import (
	"coco/checks"
	"coco/checks/hatch"
	"coco/checks/health"
	"coco/internal/agent"
)

func observeHatch(m *moment) error {
	if !m.settings.Hatch.Enabled {
		return nil
	}
	subject := hatch.Subject{Workspace: m.ws, Session: m.state, Settings: m.settings.Hatch, Now: m.now}
	subject.Observe(m.event)
	resumed := m.event.Kind == agent.SessionStart && m.event.Start == agent.Resumed
	if m.event.SubAgent || !m.event.Reach.Model || (m.event.Kind != agent.AfterTool && m.event.Kind != agent.Prompt && !resumed) {
		return nil
	}
	// A fault in the meter file is health's to report; the gauge holds regardless.
	subject.Gauge, _ = health.MeasureSession(m.ws, &m.state.Meter, m.settings.Health)
	for _, notice := range subject.DueNotices() {
		m.later(func() (checks.Notice, error) { return notice(), nil })
	}
	return nil
}
