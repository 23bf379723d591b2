package agent

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"strings"

	"coco/internal/agent/rawjson"
)

// Line is one line of a transcript that is being read from its start.
type Line struct {
	Row   Row
	Calls []Call // those that it starts or ends, if they were asked for
}

// Detail is how much of each line Stream decodes.
type Detail int

// Calls cost several times what rows do.
const (
	RowsOnly Detail = iota
	WithCalls
)

// Streamed is what Stream learned of a transcript as a whole.
type Streamed struct {
	Adapter Adapter // nil if no line was any agent's
	Foreign bool    // it has text, but not one line is a JSON object
	Skipped int     // lines past the length limit
}

// Stream reads a whole transcript, gzipped or not, in constant memory. The
// first line that an adapter understands settles whose it is. Lines are visited
// in order, on the caller's goroutine.
func Stream(adapters []Adapter, transcript io.Reader, detail Detail, visit func(Line)) (Streamed, error) {
	buffered := bufio.NewReader(transcript)
	transcript = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return Streamed{}, err
		}
		transcript = unzipped
	}
	var streamed Streamed
	var err error
	var hasText, hasJSON bool
	lines := pipeline{visit: visit, decode: func(text string) Line {
		line := Line{Row: streamed.Adapter.Row(text)}
		if detail == WithCalls {
			line.Calls = streamed.Adapter.Calls(text)
		}
		return line
	}}
	streamed.Skipped, err = eachLine(transcript, func(line string) {
		line = strings.TrimPrefix(line, "\ufeff")
		if streamed.Adapter == nil {
			streamed.Adapter = recognise(adapters, line)
			hasText, hasJSON = hasText || strings.TrimSpace(line) != "", hasJSON || rawjson.IsWhole(line)
		}
		if streamed.Adapter != nil {
			lines.add(line)
		}
	})
	lines.finish()
	streamed.Foreign = hasText && !hasJSON
	return streamed, err
}

func recognise(adapters []Adapter, line string) Adapter {
	for _, adapter := range adapters {
		if row := adapter.Row(line); row.Usage != (Usage{}) || row.Compaction || row.SessionID != "" || len(adapter.Calls(line)) > 0 {
			return adapter
		}
	}
	return nil
}
