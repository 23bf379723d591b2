package hooks

import (
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/brief"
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

// observeBrief hands the task on after a compaction or a /clear, and to a session that picks it up.
func observeBrief(m *moment) error {
	if m.event.SubAgent {
		return nil
	}
	m.snapshotAtCompaction()
	m.followRateLimit()
	var err error
	switch {
	case m.event.Kind == agent.Prompt && m.runPodCommand():
		return nil
	case m.event.Kind == agent.Prompt && m.pickUp():
		m.state.BriefDue = ""
	case m.event.Reach.Summariser && m.settings.Brief.Enabled && m.settings.Brief.Summariser:
		request := engine.Text{Model: brief.Of(m.state, m.now).ForSummariser()}
		m.notices = append(m.notices, engine.Notice{Audience: engine.Summariser, Words: engine.Say(request)})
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
	give := func(occasion recovery.Occasion, user string) {
		m.later(func() (engine.Text, error) {
			return engine.Text{User: user, Model: m.siteWithin(briefBudget).Brief(occasion, m.adapter.Fits)}, nil
		})
	}
	switch {
	case due == session.ResumeHint:
		m.giveHint()
	case due == "" || !m.settings.Brief.Enabled:
	case due == session.AfterClear:
		give(recovery.AfterClear, "coco: The agent has the task from before /clear, as background.")
	case m.state.Task() != "" || m.state.Edits > 0 || len(m.state.Talk().Rules) > 0 || m.site().WasSaved():
		give(recovery.AfterCompaction, handedOn(m.state.Task()))
	}
}

// handedOn is all that the user sees of a brief. It names the task, so that they can correct it.
func handedOn(task string) string {
	if task == "" {
		return "coco: The state of the work was handed on."
	}
	return `coco: The task was handed on: "` + session.Headline(task, 80) + `"`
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
	site.Session = cleared
	if m.settings.Brief.Enabled && (cleared.Noticed || site.WasSaved()) {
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
	limit := time.Now().Add(clock.Limit(budget))
	if limit.Before(m.call.due) {
		site.Context = clock.Until(limit)
	}
	return site
}
