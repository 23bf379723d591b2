package agent

import (
	"bufio"
	"io"
	"strings"
	"time"
)

// Header is what the first rows of a transcript say of it.
type Header struct {
	Adapter   Adapter // nil if none of them is any agent's
	SessionID string
	Dir       string // where the session began; "" if no row names it
	Began     time.Time
	SubAgent  bool
	// Rewinds is set if the file goes on from part of an earlier one, and takes back the rest.
	Rewinds bool
}

// ReadHeader reads no further into a transcript than it must. It gives what it has learned even with an error.
func ReadHeader(adapters []Adapter, path string) (header Header, err error) {
	const budget = 16 << 20 // one row can be long
	file, _, err := openTranscript(path)
	if err != nil {
		return header, err
	}
	defer file.Close()
	content, release, err := asLines(adapters, file)
	if err != nil {
		return header, err
	}
	defer release()
	lines := bufio.NewScanner(io.LimitReader(content, budget))
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := lines.Text()
		if header.Adapter == nil {
			header.Adapter = recognise(adapters, line)
		}
		if header.Adapter != nil && header.take(readRow(header.Adapter, line)) {
			return header, nil
		}
	}
	return header, lines.Err()
}

// take reports whether later rows can add nothing.
func (h *Header) take(row Row) (isComplete bool) {
	if h.SessionID == "" && row.SessionID != "" {
		h.SessionID, h.Began, h.SubAgent = strings.Clone(row.SessionID), row.Time, row.SubAgent
		h.Rewinds = row.Kind == SessionStart && row.Rewinds != nil
	}
	if h.Dir == "" && row.Dir != "" {
		h.Dir = strings.Clone(cleanPath(row.Dir))
	}
	hasReplied := row.Kind == Said || row.Parts != nil
	return h.SessionID != "" && (h.Dir != "" || hasReplied)
}
