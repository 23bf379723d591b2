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
func observeBrief(h *agentHook) error {
	if h.event.SubAgent {
		return nil
	}
	h.snapshotAtCompaction()
	h.followRateLimit()
	var err error
	switch {
	case h.event.Kind == agent.Prompt && h.runPodCommand():
		return nil
	case h.event.Kind == agent.Prompt && h.pickUp():
		h.state.BriefDue = ""
	case h.event.Reach.Summariser && h.settings.Brief.Enabled && h.settings.Brief.Summariser:
		request := engine.Text{Model: brief.Of(h.state, h.now).ForSummariser()}
		h.notices = append(h.notices, engine.Notice{Audience: engine.Summariser, Words: engine.Say(request)})
	case h.event.Kind != agent.SessionStart:
	case h.event.Start == agent.AfterClear:
		err = h.followClear()
	case h.event.Start == agent.Startup && h.first:
		h.state.BriefDue = session.ResumeHint
	}
	if h.event.Reach.Model {
		h.giveBrief()
	}
	return err
}

func (h *agentHook) giveBrief() {
	due := h.state.BriefDue
	h.state.BriefDue = ""
	give := func(occasion brief.Occasion, user string) {
		h.later(func() (engine.Text, error) {
			return engine.Text{User: user, Model: h.siteWithin(briefBudget).Tasks().Brief(occasion, h.adapter.Fits)}, nil
		})
	}
	switch {
	case due == session.ResumeHint:
		h.giveHint()
	case due == "" || !h.settings.Brief.Enabled:
	case due == session.AfterClear:
		give(brief.AfterClear, "coco: The agent has the task from before /clear, as background.")
	case h.state.Task() != "" || h.state.Edits > 0 || len(h.state.Talk().Rules) > 0 || h.site().Tasks().WasSaved():
		give(brief.AfterCompaction, handedOn(h.state.Task()))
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
func (h *agentHook) followClear() error {
	h.state.BriefDue = session.ResumeHint
	states, err := h.sessions.List(h.now)
	candidates := slices.DeleteFunc(states, func(other *session.Record) bool { return !h.mayHaveCleared(other) })
	if len(candidates) != 1 {
		return err
	}
	cleared := candidates[0]
	site := h.site()
	site.Session = cleared
	if h.settings.Brief.Enabled && (cleared.Noticed || site.Tasks().WasSaved()) {
		h.state.Inherit(cleared.ID, cleared.Story())
		h.state.BriefDue = session.AfterClear
	}
	h.later(func() (engine.Text, error) {
		return engine.Text{}, h.sessions.Update(cleared.ID, func(state *session.Record) { state.Continued = true })
	})
	return nil
}

func (h *agentHook) mayHaveCleared(other *session.Record) bool {
	if other.ID == h.state.ID || other.Agent != h.state.Agent || other.Continued {
		return false
	}
	if other.Process != "" && h.event.Process != "" && other.Process != h.event.Process {
		return false
	}
	if h.event.Unannounced {
		return other.IsLive(h.now)
	}
	return other.Cleared && h.now.Sub(other.LastActive).Abs() <= clearGap
}

// siteWithin is the site with at most so long for git.
func (h *agentHook) siteWithin(budget time.Duration) recovery.Site {
	site := h.site()
	limit := time.Now().Add(clock.Limit(budget))
	if limit.Before(h.call.due) {
		site.Context = clock.Until(limit)
	}
	return site
}
