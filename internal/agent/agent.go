// Package agent translates between each coding agent and coco.
//
// An Adapter turns a hook payload into an Event, a transcript line into a Row,
// and a Reply into what its client accepts. Adapters only translate, and
// nothing outside this package branches on an agent's name. A Memo then makes
// up for what clients leave out or send twice.
//
// To add an agent, write its adapter, list it in All, and give it fixtures in
// testdata: the contract test then covers it.
package agent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Env looks up an environment variable.
type Env func(name string) string

// Adapter speaks one agent's protocol.
type Adapter interface {
	// Name is the word after `coco hook`.
	Name() string
	// Title is the product's name, for people.
	Title() string
	// Decode translates a hook payload, which is a JSON object.
	Decode(payload gjson.Result, env Env) Event
	// Encode returns the hook's output, with only the parts that the event can carry.
	Encode(event Event, reply Reply) []byte
	// Row reads what a transcript line says of the context. It is on the hot path.
	Row(line string) Row
	// Calls reads the tool calls that a transcript line starts (Pending) or ends.
	Calls(line string) []Call
	// Window is the window that the client works to; its Size is 0 if unknown.
	Window(seen Usage, projectDir string, env Env) Window
	// Caller reports whether env is that of a command run by this agent, and
	// gives the session's id where the agent passes it on.
	Caller(env Env) (sessionID string, is bool)
}

// All returns every adapter.
func All() []Adapter {
	return []Adapter{claude{}, codex{}, gemini{}, cortex{}, cursorAgent{}, copilot{}}
}

// Named returns the adapter with the given name.
func Named(name string) (Adapter, error) {
	for _, adapter := range All() {
		if adapter.Name() == name {
			return adapter, nil
		}
	}
	return nil, fmt.Errorf("unknown agent %q; use one of %s", name, strings.Join(Names(), ", "))
}

// Names lists the agents.
func Names() []string {
	var names []string
	for _, adapter := range All() {
		names = append(names, adapter.Name())
	}
	return names
}

// Decode translates a payload that arrived at the named agent's
// hook entry. It also returns the adapter of the client that really sent it.
func Decode(name, payload string, env Env) (Adapter, Event, error) {
	adapter, err := Named(name)
	if err != nil {
		return nil, Event{}, err
	}
	adapter, event := decodeAt(adapter, gjson.Parse(payload), env)
	switch {
	case event.Name == "":
		return nil, Event{}, errors.New("dropped a payload that names no event")
	case event.Kind != Ignored && event.SessionID == "":
		return nil, Event{}, fmt.Errorf("dropped a %s payload that names no session", event.Name)
	}
	return adapter, event, nil
}

// borrower is an adapter whose client also runs Claude Code's hook entries.
type borrower interface {
	// sent reports whether a payload at such an entry is its client's.
	sent(payload fields, env Env) bool
}

func decodeAt(owner Adapter, object gjson.Result, env Env) (Adapter, Event) {
	lender, lends := owner.(claude)
	if !lends {
		event := owner.Decode(object, env)
		if _, borrows := owner.(borrower); borrows {
			event.entry = ownEntry
		}
		return owner, event
	}
	payload := split(object)
	// Claude Code, started by another agent, inherits that agent's variables.
	if id, _ := lender.Caller(env); id == "" || id != payload.text("session_id") {
		// Cortex comes last, because only its variables tell it.
		for _, adapter := range [...]interface {
			Adapter
			borrower
		}{cursorAgent{}, copilot{}, cortex{}} {
			if adapter.sent(payload, env) {
				event := adapter.Decode(object, env)
				event.entry = borrowedEntry
				return adapter, event
			}
		}
	}
	return owner, lender.decode(payload, env)
}

// Caller reports whether an agent is running this command, and its session if
// known. Where one agent has started another, the variables of both are set and
// none says which is the inner one. No session is named then: the one last
// active is the inner, as the outer waits for it.
func Caller(env Env) (sessionID string, isAgent bool) {
	for _, adapter := range All() {
		id, is := adapter.Caller(env)
		if is && isAgent {
			return "", true
		} else if is {
			sessionID, isAgent = id, true
		}
	}
	return sessionID, isAgent
}
