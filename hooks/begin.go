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
func (m *moment) begin() error {
	m.state.Agent = m.adapter.Name()
	if m.event.Kind != agent.SessionStart || m.event.Start == agent.Resumed || m.event.Start == agent.Forked {
		m.recall()
	}
	return nil
}

// enter follows the session into this work tree. A sub-agent may be in one of
// its own, while its parent stays where it is.
func (m *moment) enter() (err error) {
	if m.event.SubAgent && !m.first {
		return nil
	}
	m.sessions.Enter(m.state, func() string {
		var head git.Head
		if m.ws.InGit() {
			head, err = git.Open(m.ws).WithContext(clock.Until(m.call.started.Add(clock.Limit(gitBudget)))).Head()
		}
		return head.Commit
	})
	return err
}

// recall finds the task of a session that began before its first event. A fork
// names no parent, which is known by its last prompt.
func (m *moment) recall() {
	m.state.Recall(agent.EarlierPrompts(m.adapter, m.event.Transcript))
	last := m.state.Talk().LastWords()
	if m.event.Start != agent.Forked || last == "" {
		return
	}
	others, _ := m.sessions.List(m.now)
	at := slices.IndexFunc(others, func(other *session.Record) bool { return other.Talk().LastWords() == last })
	if at >= 0 {
		m.state.Fork(others[at])
	}
}
