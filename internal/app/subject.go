package app

import (
	"strings"
	"time"

	"coco/checks/health"
	"coco/install"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/app/screen"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/errand"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/text"
	"coco/internal/workspace"
	"coco/recovery"
)

// subject is what a command works on: the repository, its settings and a session.
type subject struct {
	out      *screen.Screen
	ws       *workspace.Workspace
	sessions session.Store
	settings *config.Settings
	now      time.Time
	// session is the one that --session names, else the caller's own, else the
	// one last active. It is nil when there is none.
	session *session.Record
	// named is what --session gave, if anything.
	named string
	// byAgent is set when an agent is running the command, and own when session is that agent's.
	byAgent, own bool
	// followed is set when ws is the session's work tree, and not the present one.
	followed bool
	// replayed describes the transcript that session was rebuilt from, if it was.
	replayed agent.Streamed
	observe  func(*engine.Step)
}

// runThere makes one of coco's commands act on the subject's work tree.
func (s *subject) runThere(command string) string {
	if s.followed && strings.HasPrefix(command, "coco ") {
		return "cd " + shell.Quote(s.ws.Root) + " && " + command
	}
	return command
}

// updateSession changes the subject's session, which must exist, and saves it. Where
// that cannot be done, as in an agent's sandbox, it leaves the next hook an errand.
func updateSession[T any](s *subject, kind errand.Kind, details T, change func(*session.Record)) error {
	err := s.sessions.Update(s.session.ID, func(state *session.Record) {
		change(state)
		s.session = state
	})
	if err != nil && errand.Leave(s.ws, kind, s.session.ID, details) == nil {
		change(s.session)
		return nil
	}
	return err
}

// catchUp reads what the session's transcript has gained since its last hook.
// Only the copy in memory changes.
func (s *subject) catchUp() {
	if s.session == nil || s.isReplay() {
		return
	}
	if err := engine.CatchUp(s.session, s.ws); err != nil {
		s.out.Warn(err)
	}
}

// recheckFiles finds what has changed on the disk since the session's last hook.
// Only the copy in memory changes.
func (s *subject) recheckFiles() []session.Change {
	if s.session == nil || s.isReplay() || s.session.Root != s.ws.Root {
		return nil
	}
	return s.session.Recheck(&engine.Live{Workspace: s.ws, Time: s.now, Began: time.Now(), Sessions: s.sessions})
}

func (s *subject) site() recovery.Site {
	return recovery.Site{Workspace: s.ws, Session: s.session, Now: s.now}
}

// namedID is the whole id of the session that --session names, or "" without the flag.
func (s *subject) namedID() string {
	if s.named == "" || s.session == nil {
		return s.named
	}
	return s.session.ID
}

// sessionFlag hands --session on to a command that is offered.
func (s *subject) sessionFlag() string {
	if s.named == "" {
		return ""
	}
	return " --session " + shell.Quote(s.named)
}

// sessionID is the session's id for JSON: null without one.
func (s *subject) sessionID() *string {
	if s.session == nil {
		return nil
	}
	return &s.session.ID
}

// seesSessions is false where no hook would tell coco of one. Its folder is no
// proof: a checkpoint makes that too, and a clone may bring it.
func (s *subject) seesSessions() bool {
	return (workspace.UserInstalled() && config.ExcludedBy(s.ws) == "") ||
		s.ws.Installed() && ((s.session != nil && s.session.IsLive(s.now)) || install.HasAgentEntries(s.ws))
}

// sessionLine names the session for a report, with its task on a second line.
func (s *subject) sessionLine() string {
	switch {
	case s.session != nil:
		source := agentTitle(s.session.Agent)
		if s.isReplay() {
			source = describeTranscript(s.replayed)
		}
		state := ", active "
		if s.session.Ended && !s.isReplay() {
			state = ", ended "
		}
		if !s.session.LastActive.IsZero() {
			source += state + text.Ago(s.session.LastActive, s.now)
		}
		return strings.TrimSpace(session.ShortID(s.session.ID)+" ("+source+")") + taskBelow(s.out, s.session)
	case s.seesSessions():
		return "none yet"
	case workspace.UserInstalled():
		return "none; hooks.exclude keeps coco out of this folder"
	default:
		return "none; `coco install` lets coco see them"
	}
}

// taskBelow is the line that follows a session's name, or "" if it has no task.
func taskBelow(out *screen.Screen, record *session.Record) string {
	room := out.Width - screen.LabelWidth - len(`""`)
	task := text.ClipColumns(session.Headline(record.Task(), room), room)
	if task == "" {
		return ""
	}
	return "\n" + strings.Repeat(" ", screen.LabelWidth) + `"` + task + `"`
}

func agentTitle(name string) string {
	if adapter, err := registry.Named(name); err == nil {
		return adapter.Title()
	}
	return name
}

// gauge measures the subject's session as it is now.
func (s *subject) gauge() health.Gauge {
	s.catchUp()
	meter := new(session.Meter)
	if s.session != nil {
		meter = &s.session.Meter
	}
	gauge, err := health.MeasureSession(s.ws, meter, s.settings.Health)
	if err != nil {
		s.out.Warn(err)
	}
	return gauge
}
