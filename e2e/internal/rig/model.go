package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// protocol is one vendor's model API.
type protocol interface {
	// generates reports whether a path asks the model for an answer.
	generates(path string) bool
	classify(path string, body []byte) (Kind, error)
	respond(w http.ResponseWriter, e exchange)
}

// exchange is a request together with the step that answers it.
type exchange struct {
	id      string // unique over a project's sessions, as a resumed transcript needs
	path    string
	request Request
	step    Step
}

// model serves one client for the life of a project, so that the address in
// the client's settings holds from one session to the next.
type model struct {
	t        testing.TB
	protocol protocol
	archive  string
	script   atomic.Pointer[script]
	served   atomic.Int64
}

func (m *model) play(s Session) *script {
	next := &script{main: track{steps: s.Steps}, sub: track{steps: s.SubSteps}}
	m.script.Store(next)
	return next
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	script := m.script.Load()
	if script == nil || r.Method != http.MethodPost || !m.protocol.generates(r.URL.Path) {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client gave up on the request
	}
	kind, err := m.protocol.classify(r.URL.Path, body)
	if err != nil {
		m.t.Errorf("decode a request to %s: %v", r.URL.Path, err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	id := fmt.Sprintf("%03d", m.served.Add(1))
	if err := writeFile(filepath.Join(m.archive, id+"-"+string(kind)+".json"), body); err != nil {
		m.t.Error(err)
	}
	request := Request{Kind: kind, Body: body}
	step := script.answer(request)
	if step.Before != nil {
		step.Before()
	}
	if step.RateLimited {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusTooManyRequests)
		sendJSON(w, `{"type":"error","error":{"type":"rate_limit_error","message":"The scripted limit was reached."}}`)
		return
	}
	select {
	case <-time.After(step.Delay):
		m.protocol.respond(w, exchange{id: id, path: r.URL.Path, request: request, step: step})
	case <-r.Context().Done():
	}
}

// message is a conversation entry in any of the three APIs.
type message struct {
	Role    string          `json:"role"`
	Content json.RawMessage `json:"content"`
	Parts   json.RawMessage `json:"parts"`
}

// userText returns what the user said before the model first spoke, and the
// user's latest message.
func userText(conversation []message) (opening, latest string) {
	answered := false
	for _, m := range conversation {
		switch m.Role {
		case "user":
			latest = stringValues(m.Content) + stringValues(m.Parts)
			if !answered {
				opening += latest
			}
		case "assistant", "model":
			answered = true
		}
	}
	return opening, latest
}

func agentKind(opening string) Kind {
	if strings.Contains(opening, delegatedTask) {
		return SubAgent
	}
	return Turn
}

// Write errors are dropped below: tests interrupt clients on purpose.

func sendJSON(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, body)
}

func sendEvent(w http.ResponseWriter, name, data string) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		_, _ = fmt.Fprintf(w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
}
