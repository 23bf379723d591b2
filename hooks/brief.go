package hooks

import (
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/recovery"
)

const (
	// clearGap is the longest that a client takes from ending one session to starting the next.
	clearGap = 30 * time.Second
	// briefBudget leaves the rest of the deadline to the other notices.
	briefBudget = 250 * time.Millisecond
)

// observeBrief hands the task on after a compaction or a /clear.
func observeBrief(m *moment) error {
	if m.event.SubAgent {
		return nil
	}
	m.snapshotAtCompaction()
	var err error
	switch {
	case m.event.Kind == agent.Prompt && m.runPodCommand():
		return nil
	case m.event.Kind != agent.SessionStart:
	case m.event.Start == agent.AfterClear:
		err = m.followClear()
	case m.event.Start == agent.Startup && m.first:
		m.state.BriefDue = session.ResumeHint
	}
	if m.event.Reach.Model {
		m.giveBrief()
	}
	return err
}

func (m *moment) giveBrief() {
	due := m.state.BriefDue
	m.state.BriefDue = ""
	brief := func(occasion recovery.Occasion, user string) {
		m.later(func() (engine.Text, error) {
			return engine.Text{User: user, Model: m.siteWithin(briefBudget).Brief(occasion)}, nil
		})
	}
	switch due {
	case session.AfterCompaction:
		if m.state.Task() != "" || m.state.Edits > 0 || m.site().WasSaved() {
			brief(recovery.AfterCompaction, "")
		}
	case session.AfterClear:
		brief(recovery.AfterClear, "coco: The agent has the task from before /clear, as background.")
	case session.ResumeHint:
		m.later(func() (engine.Text, error) {
			line := m.site().SavedReminder()
			if line == "" {
				return engine.Text{}, nil
			}
			return engine.Text{User: "coco: " + line, Model: "coco: " + line + " Run it only if the user wants to continue that work."}, nil
		})
	}
}

// followClear takes over the cleared session's task, if there is just one that
// it can be, and that one had cause to hand it on.
func (m *moment) followClear() error {
	m.state.BriefDue = session.ResumeHint
	states, err := m.sessions.List(m.now)
	candidates := slices.DeleteFunc(states, func(other *session.Record) bool { return !m.mayHaveCleared(other) })
	if len(candidates) != 1 {
		return err
	}
	cleared := candidates[0]
	site := m.site()
	if site.Session = cleared; cleared.Noticed || site.WasSaved() {
		m.state.Inherit(cleared.ID, cleared.Story())
		m.state.BriefDue = session.AfterClear
	}
	m.later(func() (engine.Text, error) {
		return engine.Text{}, m.sessions.Update(cleared.ID, func(state *session.Record) { state.Continued = true })
	})
	return nil
}

func (m *moment) mayHaveCleared(other *session.Record) bool {
	if other.ID == m.state.ID || other.Agent != m.state.Agent || other.Continued {
		return false
	}
	if other.Process != "" && m.event.Process != "" && other.Process != m.event.Process {
		return false
	}
	if m.event.Unannounced {
		return other.IsLive(m.now)
	}
	return other.Cleared && m.now.Sub(other.LastActive).Abs() <= clearGap
}

// siteWithin is the site with at most so long for git.
func (m *moment) siteWithin(budget time.Duration) recovery.Site {
	site := m.site()
	if limit := time.Now().Add(clock.Limit(budget)); limit.Before(site.Deadline) {
		site.Deadline = limit
	}
	return site
}
