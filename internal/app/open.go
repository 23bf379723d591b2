package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"coco/internal/agent/registry"
	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/workspace"
)

// needs is what a command asks of its subject.
type needs struct {
	folder  folderNeed
	session sessionNeed
	// follow moves a command that only looks to the work tree of the session that --session names.
	follow bool
	// rescue goes on past a session that cannot be read, which must not stop saving or restoring files.
	rescue bool
	// quiet leaves bad settings unmentioned.
	quiet bool
	// nearby lets a main checkout that has no session take the latest of its worktrees'.
	nearby bool
	// observe sees each event of a transcript that is replayed.
	observe func(*engine.Step)
}

// folderNeed says where a command can run.
type folderNeed int

const (
	inRepository folderNeed = iota
	// inSessionsFolder also takes a folder outside git in which a session has run, or any folder if a transcript gives the session.
	inSessionsFolder
	anywhere
)

// sessionNeed says where a command's session may come from.
type sessionNeed int

const (
	// recorded is the session that --session names, else the caller's own, else the one last active.
	recorded sessionNeed = iota
	// recordedOrTranscript is the --transcript's, else a recorded one, else that of the folder's latest transcript.
	recordedOrTranscript
	// presentOrTranscript is the --transcript's, else a recorded one whatever --session says.
	presentOrTranscript
	noSession
)

// open finds what a command works on, and creates nothing.
func open(req Request, need needs) (*subject, error) {
	if req.Transcript != "" && req.Session != "" {
		return nil, Usagef("a transcript and --session each name a session; give one")
	}
	ws, misplaced := folderFor(need.folder)
	if misplaced != nil && need.session != recordedOrTranscript {
		return nil, misplaced
	}
	s := &subject{out: req.Out, named: req.Session, now: clock.Now(), observe: need.observe}
	s.enter(ws)
	if !need.quiet {
		warnOfProblems(req.Out, s.settings)
	}
	err := s.findSession(req, need)
	switch {
	case need.rescue && errors.Is(err, session.ErrUnreadable):
		req.Out.Warn(err)
	case err != nil:
		return nil, err
	case misplaced != nil && s.session == nil:
		return nil, misplaced
	}
	tree := s.treeElsewhere()
	if tree != nil && need.follow {
		s.enter(tree)
		s.followed = true
	} else if tree != nil && need.folder == inRepository {
		req.Out.Warn(fmt.Errorf("that session works in %s, and this is about the files here; for its own files, run it there", tree.Root))
	}
	if req.Window != nil {
		if err := s.settings.SetFlag("health.window", *req.Window, "--window"); err != nil {
			return nil, UsageError{err}
		}
	}
	return s, nil
}

// folderFor returns the present folder along with any error.
func folderFor(need folderNeed) (*workspace.Workspace, error) {
	find := findFolder
	if need == inRepository {
		find = func() (*workspace.Workspace, error) { return workspace.Find(".") }
	}
	ws, err := find()
	switch {
	case err == nil:
		return ws, nil
	case need == anywhere:
		return workspace.Plain("."), nil
	default:
		return workspace.Plain("."), err
	}
}

// findFolder returns the work tree, or else a plain folder that has an install or has had a session.
func findFolder() (*workspace.Workspace, error) {
	ws, err := workspace.Find(".")
	if errors.Is(err, workspace.ErrNoRepository) {
		plain := cmp.Or(workspace.InstalledAround("."), session.PlainFolder("."))
		if plain != nil {
			return plain, nil
		}
	}
	return ws, err
}

func warnOfProblems(out *screen.Screen, settings *config.Settings) {
	for _, problem := range settings.Problems {
		out.Warn(problem)
	}
}

// anyFolder is findFolder's, or else the present folder.
func anyFolder() *workspace.Workspace {
	ws, err := findFolder()
	if err != nil {
		return workspace.Plain(".")
	}
	return ws
}

func (s *subject) enter(ws *workspace.Workspace) {
	s.ws, s.sessions, s.settings = ws, session.NewStore(ws), config.Load(ws)
}

func (s *subject) findSession(req Request, need needs) error {
	anySession := func(*session.Record) bool { return true }
	switch {
	case need.session == noSession:
		return nil
	case need.session == recorded:
		return s.pickSession(req.Session)
	case req.Transcript != "":
		return s.replay(req.Transcript, anySession)
	case need.session == presentOrTranscript:
		return s.pickSession("")
	}
	err := s.pickSession(req.Session)
	if errors.Is(err, session.ErrNotFound) && s.replayNamed(req.Session) {
		return nil
	}
	if err == nil && s.session == nil && need.nearby {
		if others := s.worktreeSessions(); len(others) > 0 {
			s.named = others[0].ID
			err = s.pickSession(s.named)
		}
	}
	if err == nil && s.session == nil {
		s.replayLatest(anySession)
	}
	return err
}

func (s *subject) pickSession(named string) error {
	callerID, byAgent := registry.Caller(os.Getenv)
	var err error
	s.session, err = s.sessions.Choose(named, callerID, s.now)
	s.byAgent, s.own = byAgent, s.session != nil && s.session.ID == callerID
	if s.session != nil {
		// No hook follows a refused prompt, so only the transcript says that it is not the task.
		_ = engine.CatchUp(s.session, s.ws) // its Record is enough, should the transcript be gone
	}
	if err != nil && named == "" {
		s.out.Warn(err) // the command goes on without a session
		return nil
	}
	return err
}

// treeElsewhere returns the work tree of the session that --session names, if that is another and still exists.
func (s *subject) treeElsewhere() *workspace.Workspace {
	if s.named == "" || s.session == nil {
		return nil
	}
	if s.session.Root == s.ws.Root || !workspace.Exists(s.session.Root) {
		return nil
	}
	return workspace.At(s.session.Root)
}

// worktreeSessions lists, for a main checkout, the last week's other sessions in its worktrees. The last active is first.
func (s *subject) worktreeSessions() []*session.Record {
	const week = 7 * 24 * time.Hour
	if s.ws.Linked() {
		return nil
	}
	records, _ := s.sessions.InRepository(s.now.Add(-week), s.now) // choosing a session has reported any fault
	return slices.DeleteFunc(records, func(record *session.Record) bool {
		isSubject := s.session != nil && record.ID == s.session.ID
		return isSubject || record.Root == s.ws.Root || record.Turns+record.Calls == 0
	})
}
