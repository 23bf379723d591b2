package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// findHistoryToRead is findHistory for a command that changes nothing. It goes to the work tree of the session that
// --session names. From a main checkout in which no agent has changed a file, it goes to that of its worktrees' latest.
func findHistoryToRead(req *Request) (historySubject, error) {
	s, err := findHistory(*req)
	if err != nil {
		return s, err
	}
	if nearby := s.sessionsNearby(); req.Session == "" && len(nearby) > 0 && !s.hasAgentsStep() {
		s.session, s.named, req.Session = nearby[0], nearby[0].ID, nearby[0].ID
	}
	tree := s.treeElsewhere()
	if tree == nil {
		return s, nil
	}
	req.Args = movedTo(tree.Root, s.ws.Root, req.Args)
	s.enter(tree)
	s.followed = true
	if s.place, err = s.archive.Find(tree); errors.Is(err, history.ErrNone) {
		err = nil
	}
	return s, err
}

// sessionsNearby are those of a main checkout's worktrees that still exist.
func (s historySubject) sessionsNearby() []*session.Record {
	if !s.ws.InGit() {
		return nil
	}
	return slices.DeleteFunc(s.worktreeSessions(), func(record *session.Record) bool { return !workspace.Exists(record.Root) })
}

func (s historySubject) hasAgentsStep() bool {
	project, err := s.project()
	if err != nil {
		return false
	}
	for step, err := range project.All() {
		if err != nil || (step.By == history.ByAgent && step.Counts()) {
			return true
		}
	}
	return false
}

// movedTo turns the paths of one work tree among some arguments into those of another.
func movedTo(root, from string, args []string) []string {
	moved := slices.Clone(args)
	for at, arg := range args {
		_, isSpan := history.SpanIn(arg)
		_, missing := os.Lstat(arg)
		if missing != nil && (isSpan || history.StepIn(arg) != "") {
			continue
		}
		if names, err := history.NamesOf(from, []string{arg}); err == nil && !history.IsOutside(names[0]) {
			moved[at] = filepath.Join(root, names[0])
		}
	}
	return moved
}

func (s historySubject) followedLine() string {
	return "This is session " + session.ShortID(s.session.ID) + ", in " + text.Path(history.Shown(s.ws.Root)) + "."
}

// printSessionsNearby leads from a main checkout to what a command shows of its worktrees' sessions.
func printSessionsNearby(out *screen.Screen, nearby []*session.Record, command string) {
	if len(nearby) > 0 {
		out.Say("\nSessions in this repository's worktrees:")
	}
	for _, record := range nearby[:min(len(nearby), 5)] {
		out.Say("  %s  %s", screen.Typed(command+" --session "+session.ShortID(record.ID)), screen.Faint(text.Path(history.Shown(record.Root))))
	}
}
