package app

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"coco/internal/agent"
	"coco/internal/app/screen"
	"coco/internal/session"
	"coco/internal/text"
)

// readTranscript opens a transcript for read, showing progress, and explains what goes wrong.
func readTranscript(out *screen.Screen, path string, read func(io.Reader) (agent.Streamed, error)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %s; name an agent's .jsonl transcript", path)
	} else if err != nil {
		return err
	}
	defer file.Close()
	collectSeldom()
	progress := out.Progress(file)
	streamed, err := read(progress)
	progress.Finish()
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s (%w); name an agent's .jsonl transcript", path, err)
	case streamed.Foreign:
		return fmt.Errorf("%s is not a transcript, which has one JSON object on each line; name an agent's .jsonl file", path)
	case streamed.Skipped > 0:
		out.Warn(fmt.Errorf("%s: skipped %s over 64 MiB", path, text.Count(streamed.Skipped, "line")))
	}
	if streamed.Adapter != nil && streamed.Cut {
		out.Warn(fmt.Errorf("%s is cut off, or still being written; it was read up to its last whole line", path))
	}
	if streamed.Adapter != nil && streamed.Damaged > 0 {
		out.Warn(fmt.Errorf("%s: skipped %s of broken JSON", path, text.Count(streamed.Damaged, "line")))
	}
	return nil
}

// describeReplay gives the task too, if hooks saw the session.
func describeReplay(s *subject, id string, streamed agent.Streamed) string {
	line := strings.TrimSpace(session.ShortID(id) + " (" + describeTranscript(streamed) + ")")
	if record, _ := s.sessions.Load(id); record != nil {
		return line + taskBelow(s.out, record)
	}
	return line
}

func describeTranscript(streamed agent.Streamed) string {
	if streamed.SubAgent {
		return streamed.Adapter.Title() + " sub-agent transcript"
	}
	return streamed.Adapter.Title() + " transcript"
}

// collectSeldom is for reading transcripts. Little stays alive then, so the default would collect every few milliseconds.
func collectSeldom() {
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(80 << 20)
}
