package hooks

import (
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/workspace"
)

// gitBudget is how long a session's first event waits for git.
const gitBudget = 100 * time.Millisecond

// movedSection names the work tree that a session went on in, which then has its newer state.
const movedSection session.Section[string] = "moved"

// begin fills in a session that coco has not seen in this work tree.
func (m *moment) begin() error {
	if m.ws.Linked() && m.event.Kind != agent.SessionStart {
		m.takeOverFrom(m.ws.Main())
	}
	m.state.Agent = m.adapter.Name()
	if m.state.IsNew() && (m.event.Kind != agent.SessionStart || m.event.Start == agent.Resumed || m.event.Start == agent.Forked) {
		m.recall()
	}
	head, err := git.Open(m.ws).WithDeadline(m.call.started.Add(clock.Limit(gitBudget))).Head()
	m.state.StartHead = head.Commit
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
	if at := slices.IndexFunc(others, func(other *session.Record) bool { return other.Talk().LastWords() == last }); at >= 0 {
		m.state.Fork(others[at])
	}
}

// followBack catches up with a session that has been in another work tree.
func (m *moment) followBack() {
	if m.event.SubAgent || movedSection.IsEmpty(m.state) || *movedSection.Of(m.state) == "" {
		return
	}
	startHead := m.state.StartHead
	if other, err := workspace.Find(*movedSection.Of(m.state)); err == nil && other.Root != m.ws.Root {
		m.takeOverFrom(other)
	}
	m.state.StartHead, *movedSection.Of(m.state) = startHead, ""
}

// takeOverFrom carries over the session's state from another work tree, and leaves word there.
func (m *moment) takeOverFrom(other *workspace.Workspace) {
	folder, err := other.Open()
	if err != nil {
		return
	}
	defer folder.Close()
	earlier, _ := session.NewStore(folder).Load(m.event.SessionID)
	if earlier == nil {
		return
	}
	*m.state = *earlier
	*movedSection.Of(m.state) = ""
	if m.event.SubAgent {
		return // its parent stays where it is
	}
	// Not under this lock: a hook over there may be waiting for it.
	go func() { _ = leaveWord(other, m.event.SessionID, m.ws.Root) }()
}

func leaveWord(left *workspace.Workspace, sessionID, root string) error {
	folder, err := left.Open()
	if err != nil {
		return err
	}
	defer folder.Close()
	return session.NewStore(folder).Update(sessionID, func(state *session.Record) { *movedSection.Of(state) = root })
}
