package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/suite"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/workspace"
)

func transcriptFlag() cli.Flag {
	return &cli.StringFlag{Name: "transcript", Usage: "read this transcript `FILE` instead of a session", TakesFile: true}
}

// openSubjectOrTranscript is openSubject for a command that needs no install and no
// repository. Its session is the --transcript's, else one on record, else that
// of this folder's latest transcript.
func openSubjectOrTranscript(c *cli.Context) (*subject, error) {
	s, err := openAnyFolder(c, c.String("session"))
	if err != nil {
		return nil, err
	}
	warnOfProblems(s.settings)
	if s.session == nil {
		s.replayLatest(func(*session.Record) bool { return true })
	}
	return s, nil
}

// openAnyFolder finds the subject in a repository or out of one, with the --transcript's session if that is given.
func openAnyFolder(c *cli.Context, sessionID string) (*subject, error) {
	if c.IsSet("transcript") && c.IsSet("session") {
		return nil, usagef("a transcript and --session each name a session; give one")
	}
	s := newSubject(anyFolder())
	if c.IsSet("transcript") {
		return s, s.replay(c.String("transcript"), func(*session.Record) bool { return true })
	}
	err := s.pickSession(sessionID)
	if errors.Is(err, session.ErrNotFound) && s.replayNamed(sessionID) {
		return s, nil
	}
	return s, err
}

// anyFolder is findFolder's, or else the present folder.
func anyFolder() *workspace.Workspace {
	ws, err := findFolder()
	if err != nil {
		return workspace.Plain(".")
	}
	return ws
}

// replayNamed takes a session that no hook has seen from its transcript, and reports whether it found one.
func (s *subject) replayNamed(id string) bool {
	path := registry.TranscriptOf(os.Getenv, id)
	isNamed := func(record *session.Record) bool { return strings.HasPrefix(record.ID, id) }
	return path != "" && s.replay(path, isNamed) == nil && s.isReplay()
}

// latestTranscripts lists those of the present folder and of its project, the last written first.
func latestTranscripts(projectDir string) []string {
	here, _ := os.Getwd()
	return registry.LatestTranscripts(os.Getenv, here, projectDir)
}

// replayLatest takes the session of this folder's latest transcript that is wanted, if there is one.
func (s *subject) replayLatest(wanted func(*session.Record) bool) {
	const mostTried = 5
	paths := latestTranscripts(s.ws.Root)
	for _, path := range paths[:min(len(paths), mostTried)] {
		if s.replay(path, wanted) == nil && s.isReplay() { // a client leaves stubs that hold no session
			return
		}
	}
}

// replay makes a transcript's session the subject's, if it is wanted.
func (s *subject) replay(path string, wanted func(*session.Record) bool) error {
	var record *session.Record
	var streamed agent.Streamed
	err := readTranscript(path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		record, streamed, err = engine.Replay(transcript, suite.Rules(), s.settings, s.ws.Root)
		return streamed, err
	})
	switch {
	case err != nil:
		return err
	case streamed.Empty:
		return fmt.Errorf("%s is empty; name the transcript of a session that has begun", path)
	case streamed.Cut && (streamed.Adapter == nil || isBlank(record)):
		return fmt.Errorf("%s is cut off before its first message; copy it again, whole", path)
	case streamed.Adapter == nil:
		return fmt.Errorf("%s holds JSON, but no message of an agent that coco knows; name an agent's .jsonl transcript", path)
	case isBlank(record):
		return fmt.Errorf("%s holds no message; name the transcript of a session that has begun", path)
	case !wanted(record):
		return nil
	}
	record.Transcript = path
	s.session, s.replayed, s.own = record, streamed, false
	if !s.ws.Holds(record.Root) { // this repository's git says nothing of a session that ran elsewhere
		s.ws = workspace.Plain(".")
	}
	return nil
}

// isBlank recognises a transcript that has only a client's bookkeeping.
func isBlank(record *session.Record) bool {
	return record.Turns+record.Calls+record.Meter.Tokens+record.Meter.Chars+record.Meter.Compactions == 0
}

func (s *subject) isReplay() bool { return s.replayed.Adapter != nil }
