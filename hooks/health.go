package hooks

import (
	"errors"
	"time"

	"coco/checks"
	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
)

// gitBudget is how long a notice waits for git before it goes out without the state.
const gitBudget = 100 * time.Millisecond

func observeHealth(m *moment) error {
	settings := m.settings.Health
	if !settings.Enabled || m.event.SubAgent {
		return nil
	}
	gauge, err := health.MeasureSession(m.ws, &m.state.Meter, settings)
	if m.event.Kind == agent.AfterTool {
		err = errors.Join(err, health.LogSample(m.folder, gauge, session.Stem(m.state.ID), m.now))
	}
	heard := m.event.Reach.Model
	if !settings.TellsModel() {
		heard = m.event.Reach.User
	}
	if !heard || (m.event.Kind != agent.AfterTool && m.event.Kind != agent.Prompt) {
		return err
	}
	level, due := health.Crossing(m.state, gauge)
	if !due {
		return err
	}
	m.state.Noticed = true
	m.later(func() (notice checks.Notice, err error) {
		notice = health.AdvisoryNotice(gauge)
		if level == health.Critical {
			notice, err = m.criticalNotice(gauge)
		}
		if !settings.TellsModel() {
			notice.Model = ""
		}
		return notice, err
	})
	if level == health.Critical && m.settings.Recovery.AutoSnapshot {
		m.autoSnapshot("at the critical notice")
	}
	return err
}

func (m *moment) criticalNotice(gauge health.Gauge) (checks.Notice, error) {
	assessment, err := m.siteWithin(gitBudget).Assess()
	return health.CriticalNotice(gauge, assessment), err
}
