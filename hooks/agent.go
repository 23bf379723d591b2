package hooks

import (
	"cmp"
	"io"
	"os"
	"strings"
	"time"

	"coco/checks"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
	"coco/recovery"
)

// moment is one agent event and all that an observer may consult about it.
type moment struct {
	call     *invocation
	adapter  agent.Adapter
	event    agent.Event
	ws       *workspace.Workspace
	folder   *workspace.Folder
	sessions session.Store
	settings *config.Settings
	now      time.Time

	// state has the event applied. Changes to it are saved only while the
	// observers run; a step queued with later may read it.
	state *session.Record
	// first is set on the first event that coco sees of a session.
	first bool
	queue []func() (checks.Notice, error)
}

// observers run in this order, under the session's lock, for every event. Each
// asks event.Reach and event.SubAgent before it uses up a once-only notice.
func observers() []func(*moment) error {
	return []func(*moment) error{observeBrief, observeHealth, observeHatch, observeCtx, observeWatch}
}

// say adds a notice to the reply.
func (m *moment) say(notice checks.Notice) {
	m.later(func() (checks.Notice, error) { return notice, nil })
}

// later queues a step that is too slow to run under the lock, such as one that
// starts git. Its notice joins the reply even if it also returns an error.
func (m *moment) later(step func() (checks.Notice, error)) { m.queue = append(m.queue, step) }

// site is the work tree for recovery, with git held to the hook's deadline.
func (m *moment) site() recovery.Site {
	return recovery.Site{Workspace: m.ws, Session: m.state, Now: m.now, Deadline: m.call.due}
}

func runAgent(call *invocation, name string, stdin io.Reader) error {
	payload, err := readPayload(stdin)
	if err != nil {
		return err
	}
	adapter, event, err := registry.Decode(name, payload, os.Getenv)
	if err != nil || event.Kind == agent.Ignored {
		return err
	}
	// The second folder covers an agent that has stepped into a submodule or out of the repository.
	ws := installedAt(cmp.Or(event.Dir, "."), event.ProjectDir)
	if ws == nil {
		return nil
	}
	call.ws.Store(ws)
	folder, err := ws.CreateForLogs()
	if err != nil {
		return err
	}
	defer folder.Close()
	m := &moment{
		call: call, adapter: adapter, event: event, ws: ws, folder: folder,
		sessions: session.NewStore(folder), settings: config.Load(ws), now: clock.Now(),
	}
	// Unless the state records a notice as said, it would be said on every call.
	if err := m.sessions.Update(event.SessionID, m.observe); err != nil {
		return err
	}
	if output := agent.Output(adapter, event, m.reply()); len(output) > 0 {
		if _, err := call.stdout.Write(output); err != nil {
			return err
		}
	}
	if m.first {
		return m.sessions.Prune()
	}
	return nil
}

func (m *moment) observe(state *session.Record) {
	m.state, m.first = state, state.IsNew()
	if m.first {
		m.call.guard(m.begin)
	} else {
		m.followBack()
	}
	var tail agent.Tail
	if !m.event.SubAgent {
		m.call.guard(func() (err error) {
			tail, err = m.readTranscript()
			return err
		})
	}
	for i, event := range state.Memo.Reconcile(m.event, tail) {
		// Each event has a moment of its own, which its queued steps go on reading.
		step := *m
		step.event, step.first = event, m.first && i == 0
		// A refusal found at the next prompt happened when its row was written.
		if at := event.Time; at.After(state.LastActive) && at.Before(m.now) {
			step.now = at
		}
		step.apply()
		m.queue = step.queue
	}
}

func (m *moment) apply() {
	state := m.state
	state.Apply(m.event, m.ws.Rel, m.now)
	if !m.event.SubAgent {
		state.Meter.Window = m.adapter.Window(state.Meter.Seen(), cmp.Or(m.event.ProjectDir, m.ws.Root), os.Getenv)
	}
	for _, observer := range observers() {
		m.call.guard(func() error { return observer(m) })
	}
}

func (m *moment) readTranscript() (agent.Tail, error) {
	if path := m.event.Transcript; path != "" && path != m.state.Transcript {
		m.state.Transcript, m.state.Cursor = path, agent.Cursor{}
	}
	if m.state.Transcript == "" {
		return agent.Tail{}, nil
	}
	tail, err := agent.ReadTail(m.adapter, m.state.Transcript, m.state.Cursor)
	m.state.Read(tail)
	return tail, err
}

func (m *moment) reply() agent.Reply {
	var user, model []string
	for _, step := range m.queue {
		m.call.guard(func() error {
			notice, err := step()
			if notice.User != "" {
				user = append(user, notice.User)
			}
			if notice.Model != "" {
				model = append(model, notice.Model)
			}
			return err
		})
	}
	return agent.Reply{User: strings.Join(user, "\n\n"), Model: strings.Join(model, "\n\n")}
}
