package hooks

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"coco/checks/suite"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/history"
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
	folder   *workspace.Folder // .cocoplus; nil where hooks write nothing in the work tree
	sessions session.Store
	settings *config.Settings
	now      time.Time

	// state has the event applied. Changes to it are saved only while the
	// observers run; a step queued with later may read it.
	state *session.Record
	step  *engine.Step
	// first is set on the first event that coco sees of a session.
	first bool
	// changed are the files that the look at the work tree found; nil if that is unknown.
	changed []string
	notices []engine.Notice
	// held is what earlier events could not show the user.
	held []string
}

// rules are the checks that a transcript gets too, between the observers that
// only make sense live. They run in this order, under the session's lock.
func (m *moment) rules() []engine.Rule {
	return slices.Concat([]engine.Rule{m.asRule(observeBrief), history.Rule}, suite.Rules(), []engine.Rule{m.asRule(observeHealth), m.asRule(observeCollisions), m.asRule(observeWatch), m.asRule(observeSettings), m.asRule(observeErrands)})
}

// asRule gives an observer a moment of its own for each step, which its queued work goes on reading.
func (m *moment) asRule(observe func(*moment) error) engine.Rule {
	return func(step *engine.Step) ([]engine.Notice, error) {
		own := *m
		own.step, own.event, own.now = step, step.Event, step.World.Now()
		err := observe(&own)
		return own.notices, err
	}
}

// later queues work that is too slow to run under the lock, such as starting
// git. Its text joins the reply even if it also returns an error.
func (m *moment) later(work func() (engine.Text, error)) {
	m.notices = append(m.notices, engine.Notice{Words: work})
}

// site is the work tree for recovery, with git held to the hook's deadline.
func (m *moment) site() recovery.Site {
	return recovery.Site{Workspace: m.ws, Session: m.state, Now: m.now, Context: clock.Until(m.call.due)}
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
	ws := placeOf(cmp.Or(event.Dir, "."), event.ProjectDir)
	if ws == nil {
		return nil
	}
	call.ws.Store(ws)
	m := &moment{
		call: call, adapter: adapter, event: event, ws: ws,
		sessions: session.NewStore(ws), settings: config.Load(ws), now: clock.Now(),
	}
	if ws.Installed() {
		call.guard(func() (err error) {
			m.folder, err = ws.CreateForLogs()
			return err
		})
	}
	call.guard(m.look)
	// Unless the state records a notice as said, it would be said on every call.
	var due []engine.Delivery
	if err := m.sessions.Update(event.SessionID, func(state *session.Record) { due = m.observe(state) }); err != nil {
		return err
	}
	if err := m.reply(due); err != nil || (event.Kind != agent.TurnEnd && event.Kind != agent.SessionEnd) {
		return err
	}
	return m.sessions.Prune()
}

// observe puts the event, and all that the transcript shows to have come before it, through the engine.
func (m *moment) observe(state *session.Record) (due []engine.Delivery) {
	m.state, m.first = state, state.IsNew()
	if m.first {
		m.call.guard(m.begin)
	}
	m.call.guard(m.enter)
	m.held = m.takeHeld()
	events := []agent.Event{m.event} // should reading the transcript panic
	m.call.guard(func() (err error) {
		events, err = agent.CatchUp(m.adapter, &state.Position, m.event)
		return err
	})
	driver := engine.Engine{Rules: m.rules(), Settings: m.settings, Guard: m.call.guard}
	world := engine.Live{Workspace: m.ws, Began: m.call.started, Due: m.call.due, Adapter: m.adapter, ProjectDir: m.event.ProjectDir, Sessions: m.sessions}
	if state.Root != m.ws.Root {
		// A sub-agent has a worktree of its own. The ledger is of its parent's files.
		world.Workspace, m.changed = workspace.At(state.Root), []string{}
	}
	for i, event := range events {
		if i == len(events)-1 { // the look was taken after all the others
			world.ChangedFiles = m.changed
		}
		world.Time = m.now
		// A refusal found at the next prompt happened when its row was written.
		if event.Time.After(state.LastActive) && event.Time.Before(m.now) {
			world.Time = event.Time
		}
		due = append(due, driver.Step(state, event, &world)...)
	}
	return due
}

// reply puts the notices into words, answers the client, and then lists them in the Record.
func (m *moment) reply(due []engine.Delivery) error {
	user := m.held
	var model, summariser []string
	var given []session.Notice
	for _, delivery := range due {
		m.call.guard(func() error {
			text, entry, err := delivery.Words()
			user, model = append(user, text.User), append(model, text.Model)
			if delivery.Audience == engine.Summariser {
				summariser = append(summariser, text.Model)
			}
			if entry != nil {
				given = append(given, *entry)
			}
			return err
		})
	}
	reply := agent.Reply{User: paragraphs(user), Model: paragraphs(model), Summariser: paragraphs(summariser)}
	output := agent.Output(m.adapter, m.event, reply)
	if len(output) > 0 {
		if _, err := m.call.stdout.Write(output); err != nil {
			return err
		}
	}
	holds := m.event.Reach.UserLater && reply.User != ""
	if len(given) == 0 && !holds {
		return nil
	}
	return m.sessions.Update(m.state.ID, func(state *session.Record) {
		state.LogNotices(given...)
		if holds {
			hold(state, reply.User)
		}
	})
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
