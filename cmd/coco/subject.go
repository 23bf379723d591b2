package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/clock"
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
	ws       *workspace.Workspace
	sessions session.Store
	settings *config.Settings
	now      time.Time
	// session is the one that --session names, else the caller's own, else the
	// one last active. It is nil when there is none.
	session *session.Record
	// byAgent is set when an agent is running the command, and own when session is that agent's.
	byAgent, own bool
	// followed is set when ws is the session's work tree, and not the present one.
	followed bool
	// replayed describes the transcript that session was rebuilt from, if it was.
	replayed agent.Streamed
}

// openSubject finds the subject without creating anything, and warns of bad settings.
func openSubject(c *cli.Context) (*subject, error) {
	if _, err := workspace.Find("."); err != nil {
		return nil, err
	}
	s, err := openFolderSubject(c)
	if err == nil && s.treeElsewhere(c) != nil {
		warn(fmt.Errorf("that session works in %s, and this is about the files here; for its own files, run it there", s.session.Root))
	}
	return s, err
}

// openSessionsTree is openFolderSubject for a command that only looks, and so
// can follow a named session to its work tree.
func openSessionsTree(c *cli.Context) (*subject, error) {
	s, err := openFolderSubject(c)
	if err != nil {
		return nil, err
	}
	if tree := s.treeElsewhere(c); tree != nil {
		s.ws, s.sessions, s.settings, s.followed = tree, session.NewStore(tree), config.Load(tree), true
	}
	return s, nil
}

// runThere makes one of coco's commands act on the subject's work tree.
func (s *subject) runThere(command string) string {
	if s.followed && strings.HasPrefix(command, "coco ") {
		return "cd " + shell.Quote(s.ws.Root) + " && " + command
	}
	return command
}

// treeElsewhere returns the work tree of the session that --session names, if that is another and still exists.
func (s *subject) treeElsewhere(c *cli.Context) *workspace.Workspace {
	if !c.IsSet("session") || s.session == nil || s.session.Root == s.ws.Root || !workspace.Exists(s.session.Root) {
		return nil
	}
	return workspace.At(s.session.Root)
}

// openFolderSubject is openSubject for a command that also works outside git.
func openFolderSubject(c *cli.Context) (*subject, error) {
	s, err := openQuietSubject(c.String("session"))
	if s != nil {
		warnOfProblems(s.settings)
	}
	if s != nil && s.session != nil {
		// No hook follows a refused prompt, so only the transcript says that it is not the task.
		_ = engine.CatchUp(s.session, s.ws) // its Record is enough, should the transcript be gone
	}
	return s, err
}

// openRescueSubject is openSubject for saving and restoring files, which unreadable state must not stop.
func openRescueSubject(c *cli.Context) (*subject, error) {
	s, err := openSubject(c)
	if errors.Is(err, session.ErrUnreadable) {
		warn(err)
		return s, nil
	}
	return s, err
}

// findFolder returns the work tree, or else a plain folder in which a session has run.
func findFolder() (*workspace.Workspace, error) {
	ws, err := workspace.Find(".")
	if errors.Is(err, workspace.ErrNoRepository) {
		plain := session.PlainFolder(".")
		if plain != nil {
			return plain, nil
		}
	}
	return ws, err
}

func openQuietSubject(sessionID string) (*subject, error) {
	ws, err := findFolder()
	if err != nil {
		return nil, err
	}
	s := newSubject(ws)
	return s, s.pickSession(sessionID)
}

func newSubject(ws *workspace.Workspace) *subject {
	return &subject{ws: ws, sessions: session.NewStore(ws), settings: config.Load(ws), now: clock.Now()}
}

func warnOfProblems(settings *config.Settings) {
	for _, problem := range settings.Problems {
		warn(problem)
	}
}

func (s *subject) pickSession(named string) error {
	callerID, byAgent := registry.Caller(os.Getenv)
	var err error
	s.session, err = s.sessions.Choose(named, callerID, s.now)
	s.byAgent, s.own = byAgent, s.session != nil && s.session.ID == callerID
	if err != nil && named == "" {
		warn(err) // the command goes on without a session
		return nil
	}
	return err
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
		warn(err)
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
func (s *subject) namedID(c *cli.Context) string {
	if c.String("session") == "" || s.session == nil {
		return c.String("session")
	}
	return s.session.ID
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
		return strings.TrimSpace(session.ShortID(s.session.ID)+" ("+source+")") + taskBelow(s.session)
	case s.seesSessions():
		return "none yet"
	case workspace.UserInstalled():
		return "none; hooks.exclude keeps coco out of this folder"
	default:
		return "none; `coco install` lets coco see them"
	}
}

// taskBelow is the line that follows a session's name, or "" if it has no task.
func taskBelow(record *session.Record) string {
	room := screenWidth() - labelWidth - len(`""`)
	task := text.ClipColumns(session.Headline(record.Task(), room), room)
	if task == "" {
		return ""
	}
	return "\n" + strings.Repeat(" ", labelWidth) + `"` + task + `"`
}

func agentTitle(name string) string {
	if adapter, err := registry.Named(name); err == nil {
		return adapter.Title()
	}
	return name
}
