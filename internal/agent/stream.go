package agent

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
)

// Line is one line of a transcript that is being read from its start.
type Line struct {
	Number  int
	Adapter Adapter // whose transcript it is
	Row     Row
	text    string
}

// Calls returns the tool calls that the line starts or ends.
func (l Line) Calls() []Call { return l.Adapter.Calls(l.text) }

// Streamed is what Stream learned of a transcript as a whole.
type Streamed struct {
	Adapter Adapter // nil if no line was any agent's
	Foreign bool    // it has text, but not one line is a JSON object
	Skipped int     // lines past the length limit
}

// Stream reads a whole transcript, gzipped or not, in constant memory. The
// first line that an adapter understands settles whose it is.
func Stream(transcript io.Reader, visit func(Line)) (Streamed, error) {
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
	streamed.Skipped, err = eachLine(transcript, func(line string, number int) {
		line = strings.TrimPrefix(line, "\ufeff")
		if streamed.Adapter == nil {
			streamed.Adapter = recognise(line)
			hasText, hasJSON = hasText || strings.TrimSpace(line) != "", hasJSON || IsWhole(line)
		}
		if streamed.Adapter != nil {
			visit(Line{Number: number, Adapter: streamed.Adapter, Row: streamed.Adapter.Row(line), text: line})
		}
	})
	streamed.Foreign = hasText && !hasJSON
	return streamed, err
}

func recognise(line string) Adapter {
	for _, adapter := range All() {
		if row := adapter.Row(line); row.Usage != (Usage{}) || row.Compaction || row.SessionID != "" || len(adapter.Calls(line)) > 0 {
			return adapter
		}
	}
	return nil
}
