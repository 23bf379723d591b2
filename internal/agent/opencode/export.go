package opencode

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
)

// Unpack turns what `opencode export` prints into a line for the session and one
// for each message. The client keeps its sessions in SQLite, and has no transcript.
func (Adapter) Unpack(head string, file io.Reader) io.Reader {
	if !strings.HasPrefix(strings.Join(strings.Fields(head), ""), `{"info":{"id":"ses_`) {
		return nil
	}
	return &exportLines{document: json.NewDecoder(file)}
}

// exportLines reads {"info": {...}, "messages": [{...}, ...]} a message at a time.
type exportLines struct {
	document *json.Decoder
	line     bytes.Buffer
	values   int
	done     bool
}

func (e *exportLines) Read(buffer []byte) (int, error) {
	if e.line.Len() == 0 && !e.done {
		e.next()
	}
	return e.line.Read(buffer)
}

func (e *exportLines) next() {
	var err error
	if e.values < 2 { // two tokens stand before the session, and two before the first message
		_, _ = e.document.Token() // an error comes again
		_, err = e.document.Token()
	}
	e.values++
	if err == nil && e.values > 1 && !e.document.More() {
		_, err = e.document.Token()
		e.done = true
	}
	var value json.RawMessage
	if err == nil && !e.done {
		err = e.document.Decode(&value)
	}
	if err != nil {
		e.line.WriteString(`{"`) // as any transcript that is cut short
		e.done = true
		return
	}
	_ = json.Compact(&e.line, value) // it has just been parsed, or is empty
	e.line.WriteByte('\n')
}
