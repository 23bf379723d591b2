package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

// openMeasuring is the subject, without a session, of a command that measures a transcript.
func openMeasuring(c *cli.Context) (*subject, error) {
	s := newSubject(anyFolder())
	warnOfProblems(s.settings)
	return s, applyWindowFlag(c, s.settings)
}

// readTranscript opens a transcript for read, showing progress, and explains what goes wrong.
func readTranscript(path string, read func(io.Reader) (agent.Streamed, error)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %s; name an agent's .jsonl transcript", path)
	} else if err != nil {
		return err
	}
	defer file.Close()
	debug.SetGCPercent(300) // little stays alive, so the default would collect every few milliseconds
	debug.SetMemoryLimit(80 << 20)
	progress := newProgress(file)
	streamed, err := read(progress)
	progress.finish()
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s (%w); name an agent's .jsonl transcript", path, err)
	case streamed.Foreign:
		return fmt.Errorf("%s is not a transcript, which has one JSON object on each line; name an agent's .jsonl file", path)
	case streamed.Skipped > 0:
		warn(fmt.Errorf("%s: skipped %s over 64 MiB", path, text.Count(streamed.Skipped, "line")))
	}
	if streamed.Adapter != nil && streamed.Cut {
		warn(fmt.Errorf("%s is cut off, or still being written; it was read up to its last whole line", path))
	}
	if streamed.Adapter != nil && streamed.Damaged > 0 {
		warn(fmt.Errorf("%s: skipped %s of broken JSON", path, text.Count(streamed.Damaged, "line")))
	}
	return nil
}

// describeReplay gives the task too, if hooks saw the session.
func (s *subject) describeReplay(replay health.Replay) string {
	line := strings.TrimSpace(session.ShortID(replay.SessionID) + " (" + describeTranscript(replay.Streamed) + ")")
	if record, _ := s.sessions.Load(replay.SessionID); record != nil {
		return line + taskBelow(record)
	}
	return line
}

func describeTranscript(streamed agent.Streamed) string {
	if streamed.SubAgent {
		return streamed.Adapter.Title() + " sub-agent transcript"
	}
	return streamed.Adapter.Title() + " transcript"
}
