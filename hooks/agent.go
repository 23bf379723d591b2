package hooks

import (
	"cmp"
	"errors"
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

// agentHook is one agent event and all that an observer may consult about it.
type agentHook struct {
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
	// looked is what the history has found.
	looked  history.Outcome
	lookErr error
	notices []engine.Notice
}

// rules are the checks that a transcript gets too, between the observers that
// only make sense live. They run in this order, under the session's lock.
func (h *agentHook) rules() []engine.Rule {
	return slices.Concat(
		[]engine.Rule{h.asRule(observeBrief), engine.Mail},
		suite.Rules(),
		[]engine.Rule{h.asRule(observeHealth), h.asRule(observeCollisions), h.asRule(observeWatch), h.asRule(observeSettings), h.asRule(observeErrands)},
	)
}

// asRule gives an observer its own copy of the hook for each step, which its queued work goes on reading.
func (h *agentHook) asRule(observe func(*agentHook) error) engine.Rule {
	return func(step *engine.Step) ([]engine.Notice, error) {
		own := *h
		own.step, own.event, own.now = step, step.Event, step.World.Now()
		err := observe(&own)
		return own.notices, err
	}
}

// later queues work that is too slow to run under the lock, such as starting
// git. Its text joins the reply even if it also returns an error.
func (h *agentHook) later(work func() (engine.Text, error)) {
	h.notices = append(h.notices, engine.Notice{Words: work})
}

// site is the work tree for recovery, with git held to the hook's deadline.
func (h *agentHook) site() recovery.Site {
	return recovery.Site{Workspace: h.ws, Session: h.state, Now: h.now, Context: clock.Until(h.call.due)}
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
	concern := history.ConcernOf(event)
	if concern == nil && endTellsAll(event) {
		return nil // a command that only looks, which no matcher can keep away
	}
	if concern != nil {
		call.guard(concern.LeaveShelter)
	}
	ws := placeOf(cmp.Or(event.Dir, "."), event.ProjectDir)
	if ws == nil {
		// The call may have deleted all that shows coco to be installed.
		if root := history.NewArchive(clock.Now()).BeganIn(concern); root != "" {
			ws = workspace.At(root)
		}
	}
	if ws == nil {
		return nil
	}
	call.ws.Store(ws)
	h := &agentHook{
		call: call, adapter: adapter, event: event, ws: ws,
		sessions: session.NewStore(ws), settings: config.Load(ws), now: clock.Now(),
	}
	if ws.Installed() {
		h.event.Doubled = workspace.UserInstalled()
		call.guard(func() (err error) {
			h.folder, err = ws.CreateForLogs()
			return err
		})
	}
	call.guard(func() error {
		h.lookErr = h.look(concern)
		return h.lookErr
	})
	if !endTellsAll(event) || h.lookErr != nil || len(h.looked.Lapses) > 0 {
		err = h.answer()
	}
	if h.looked.Shelter != nil {
		err = errors.Join(err, h.looked.Shelter())
	}
	return err
}

// answer puts the event through the session, and replies.
func (h *agentHook) answer() error {
	// Unless the state records a notice as said, it would be said on every call.
	var due []engine.Delivery
	err := h.sessions.Update(h.event.SessionID, func(state *session.Record) { due = h.observe(state) })
	var news string
	if err != nil || h.lookErr != nil {
		news = h.unwritableNews()
	}
	if err != nil {
		due = nil
	}
	if err = errors.Join(err, h.reply(due, news)); err != nil || (h.event.Kind != agent.TurnEnd && h.event.Kind != agent.SessionEnd) {
		return err
	}
	return h.sessions.Prune()
}

// endTellsAll recognises the start of a call that the session need not hear of before its end:
// an edit, or a command that only looks.
func endTellsAll(event agent.Event) bool {
	if event.Kind != agent.BeforeTool || len(event.Calls) != 1 {
		return false
	}
	call := event.Calls[0]
	return call.Kind == agent.Edit || (call.Kind == agent.Shell && !call.MayWrite())
}

// observe puts the event, and all that the transcript shows to have come before it, through the engine.
func (h *agentHook) observe(state *session.Record) (due []engine.Delivery) {
	h.state, h.first = state, state.IsNew()
	if h.first {
		h.call.guard(h.begin)
	}
	h.call.guard(h.enter)
	h.postLapses()
	state.NoteSightings(h.looked.Sightings)
	events := []agent.Event{h.event} // should reading the transcript panic
	h.call.guard(func() (err error) {
		events, err = agent.CatchUp(h.adapter, &state.Position, h.event)
		return err
	})
	driver := engine.Engine{Rules: h.rules(), Settings: h.settings, Guard: h.call.guard}
	world := engine.Live{Workspace: h.ws, Began: h.call.started, Due: h.call.due, Adapter: h.adapter, ProjectDir: h.event.ProjectDir, Sessions: h.sessions}
	if state.Root != h.ws.Root {
		// A sub-agent has a worktree of its own. The ledger is of its parent's files.
		world.Workspace, h.looked.Changed = workspace.At(state.Root), map[string]bool{}
	}
	for i, event := range events {
		if i == len(events)-1 { // the look was taken after all the others
			world.ChangedFiles = h.looked.Changed
		}
		world.Time = h.timeOf(event)
		due = append(due, driver.Step(state, event, &world)...)
	}
	return due
}

// timeOf is when an event happened: one found in the transcript, when its row was
// written. Clients write rows a little out of order, and a session's time never goes back.
func (h *agentHook) timeOf(event agent.Event) time.Time {
	switch {
	case event.Time.IsZero() || event.Time.After(h.now):
		return h.now
	case event.Time.Before(h.state.LastActive):
		return h.state.LastActive
	}
	return event.Time
}

// reply puts the notices into words, answers the client, and then lists them in the Record.
func (h *agentHook) reply(due []engine.Delivery, news string) error {
	user := []string{news}
	var model, summariser []string
	var given []session.Notice
	for _, delivery := range due {
		h.call.guard(func() error {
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
	output := agent.Output(h.adapter, h.event, reply)
	if len(output) > 0 {
		if _, err := h.call.stdout.Write(output); err != nil {
			return err
		}
	}
	holds := h.event.Reach.UserLater && reply.User != ""
	if len(due) == 0 || (len(given) == 0 && !holds) {
		return nil
	}
	return h.sessions.Update(h.state.ID, func(state *session.Record) {
		state.LogNotices(given...)
		if holds {
			state.Post(session.Message{User: reply.User, OfContext: true})
		}
	})
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
