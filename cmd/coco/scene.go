package main

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
	"coco/recovery"
)

// scene is what a command works on: the repository, its settings and a session.
type scene struct {
	ws       *workspace.Workspace
	settings *config.Settings
	now      time.Time
	// session is the one that --session names, else the caller's own, else the
	// one last active. It is nil when there is none.
	session *session.Record
	// byAgent is set when an agent is running the command, and own when session is that agent's.
	byAgent, own bool
}

// openScene finds the scene without creating anything, and warns of bad settings.
func openScene(c *cli.Context) (*scene, error) {
	s, err := openQuietScene(c.String("session"))
	if s != nil {
		warnOfProblems(s.settings)
	}
	return s, err
}

func openQuietScene(sessionID string) (*scene, error) {
	ws, err := workspace.Find(".")
	if err != nil {
		return nil, err
	}
	s := &scene{ws: ws, settings: config.Load(ws), now: clock.Now()}
	return s, s.pickSession(sessionID)
}

func warnOfProblems(settings *config.Settings) {
	for _, problem := range settings.Problems {
		warn(problem)
	}
}

func (s *scene) pickSession(named string) error {
	callerID, byAgent := registry.Caller(os.Getenv)
	s.byAgent = byAgent
	folder, err := s.ws.Open()
	switch {
	case errors.Is(err, fs.ErrNotExist) && named == "":
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("no session has been seen in this work tree; leave out --session, or run `coco install`")
	case err != nil:
		return err
	}
	defer folder.Close()
	store := session.NewStore(folder)
	if named != "" {
		s.session, err = store.Find(named, s.now)
	} else if callerID != "" {
		s.session, err = store.Load(callerID)
	}
	if s.session != nil || err != nil {
		s.own = err == nil && s.session.ID == callerID
		return err
	}
	states, err := store.List(s.now)
	if len(states) > 0 {
		s.session = states[0]
	}
	return err
}

// updateSession changes the scene's session, which must exist, and saves it.
func (s *scene) updateSession(change func(*session.Record)) error {
	folder, err := s.ws.Create()
	if err != nil {
		return err
	}
	defer folder.Close()
	return session.NewStore(folder).Update(s.session.ID, func(state *session.Record) {
		change(state)
		s.session = state
	})
}

// catchUp reads what the session's transcript has gained since its last hook.
// Only the copy in memory changes.
func (s *scene) catchUp() {
	if s.session == nil || s.session.Transcript == "" {
		return
	}
	adapter, err := registry.Named(s.session.Agent)
	if err != nil {
		return
	}
	tail, err := agent.ReadTail(adapter, s.session.Transcript, s.session.Cursor)
	if err != nil {
		warn(err)
	}
	s.session.Read(tail)
	if meter := &s.session.Meter; meter.Window.Size == 0 {
		meter.Window = adapter.Window(meter.Seen(), s.ws.Root, os.Getenv)
	}
}

// recheckFiles finds what has changed on the disk since the session's last hook.
// Only the copy in memory changes.
func (s *scene) recheckFiles() []session.Change {
	folder, err := s.ws.Open()
	if s.session == nil || err != nil {
		return nil
	}
	defer folder.Close()
	return s.session.Recheck(&engine.Live{Workspace: s.ws, Time: s.now, Began: time.Now(), Sessions: session.NewStore(folder)})
}

func (s *scene) site() recovery.Site {
	return recovery.Site{Workspace: s.ws, Session: s.session, Now: s.now}
}

// sessionID is the session's id for JSON: null without one.
func (s *scene) sessionID() *string {
	if s.session == nil {
		return nil
	}
	return &s.session.ID
}

// seesSessions is false where no hook would tell coco of one. Its folder is no
// proof: a checkpoint makes that too, and a clone may bring it.
func (s *scene) seesSessions() bool {
	return s.ws.Installed() && ((s.session != nil && s.session.IsLive(s.now)) || install.HasAgentEntries(s.ws))
}

// sessionLine names the session for a report.
func (s *scene) sessionLine() string {
	switch {
	case s.session != nil:
		return text.Line(s.session.ID) + " (" + agentTitle(s.session.Agent) + ", active " + text.Ago(s.session.LastActive, s.now) + ")"
	case s.seesSessions():
		return "none yet"
	default:
		return "none; `coco install` lets coco see them"
	}
}

func agentTitle(name string) string {
	if adapter, err := registry.Named(name); err == nil {
		return adapter.Title()
	}
	return name
}
