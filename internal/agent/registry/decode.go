package registry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/connect"
	"coco/internal/agent/copilot"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/vscode"
)

// Decode translates a payload that arrived at the named agent's
// hook entry. It also returns the adapter of the client that really sent it.
func Decode(name, payload string, env agent.Env) (agent.Adapter, agent.Event, error) {
	object := rawjson.Split(gjson.Parse(payload))
	adapter, err := entryAdapter(name, object)
	if err != nil {
		return nil, agent.Event{}, err
	}
	client := sender(adapter, object, env)
	event := client.Decode(object, env)
	event.FindMentions(env)
	if client != adapter {
		event.Entry = agent.BorrowedEntry
	}
	switch {
	case event.Name == "":
		return nil, agent.Event{}, errors.New("dropped a payload that names no event")
	case event.Kind != agent.Ignored && event.SessionID == "":
		return nil, agent.Event{}, fmt.Errorf("dropped a %s payload that names no session", event.Name)
	}
	return client, event, nil
}

// entryAdapter is the adapter of an entry. Any name will do for an event in coco's own format.
func entryAdapter(name string, payload rawjson.Fields) (agent.Adapter, error) {
	speaks, err := connect.Speaks(payload)
	if err != nil {
		return nil, err
	}
	adapter, err := Named(name)
	if err != nil && speaks {
		return connect.For(name)
	}
	return adapter, err
}

// sender finds the client behind an entry: others run Claude Code's as well as their own.
func sender(owner agent.Adapter, payload rawjson.Fields, env agent.Env) agent.Adapter {
	if editor := (vscode.Adapter{}); owner == (copilot.Adapter{}) && editor.Sent(payload, env) {
		return editor
	}
	if owner != (claude.Adapter{}) {
		return owner
	}
	// Claude Code, started by another agent, inherits that agent's variables.
	id, _ := owner.Caller(env)
	if id != "" && id == payload.Text("session_id") {
		return owner
	}
	// Backward, because only its variables tell Cortex.
	for _, adapter := range slices.Backward(All()) {
		if adapter.Sent(payload, env) {
			return adapter
		}
	}
	return owner
}

// StatusLine reads a status-line payload, and reports whether it is one. Only Claude Code sends them.
func StatusLine(payload string) (agent.StatusLine, bool) { return claude.DecodeStatusLine(payload) }

// StatusLineWindow is the window by the client's known rule, for a status line
// whose own figures do not tell it yet.
func StatusLineWindow(status agent.StatusLine, env agent.Env) agent.Window {
	return claude.Adapter{}.Window(status.Usage, status.Dir, env)
}
