package hooks

import (
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/session"
)

// gitBudget is how long a session's first event waits for git.
const gitBudget = 100 * time.Millisecond

// begin fills in a session that coco has not seen.
func (h *agentHook) begin() error {
	h.state.Agent = h.adapter.Name()
	if h.event.Kind != agent.SessionStart || h.event.Start == agent.Resumed || h.event.Start == agent.Forked {
		h.recall()
	}
	return nil
}

// enter follows the session into this work tree. A sub-agent may be in one of
// its own, while its parent stays where it is.
func (h *agentHook) enter() (err error) {
	if h.event.SubAgent && !h.first {
		return nil
	}
	h.sessions.Enter(h.state, func() string {
		var head git.Head
		if h.ws.InGit() {
			head, err = git.Open(h.ws).WithContext(clock.Until(h.call.started.Add(clock.Limit(gitBudget)))).Head()
		}
		return head.Commit
	})
	return err
}

// recall finds the task of a session that began before its first event. A fork
// names no parent, which is known by its last prompt.
func (h *agentHook) recall() {
	h.state.Recall(agent.EarlierPrompts(h.adapter, h.event.Transcript))
	last := h.state.Talk().LastWords()
	if h.event.Start != agent.Forked || last == "" {
		return
	}
	others, _ := h.sessions.List(h.now)
	at := slices.IndexFunc(others, func(other *session.Record) bool { return other.Talk().LastWords() == last })
	if at >= 0 {
		h.state.Fork(others[at])
	}
}
