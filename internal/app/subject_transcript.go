package app

import (
	"fmt"
	"io"
	"os"
	"strings"

	"coco/checks/suite"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/workspace"
)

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
	rules := suite.Rules()
	if s.observe != nil {
		rules = append(rules, engine.Observer(s.observe))
	}
	err := readTranscript(s.out, path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		record, streamed, err = engine.Replay(transcript, rules, s.settings, s.ws.Root)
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
