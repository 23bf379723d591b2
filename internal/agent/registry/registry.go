// Package registry lists the agents. A new agent is a package beside this one
// and one line in All.
package registry

import (
	"fmt"
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/codex"
	"coco/internal/agent/copilot"
	"coco/internal/agent/cortex"
	"coco/internal/agent/cursor"
	"coco/internal/agent/gemini"
	"coco/internal/agent/opencode"
	"coco/internal/agent/pi"
	"coco/internal/agent/qwen"
	"coco/internal/agent/vscode"
)

// All returns every adapter.
func All() []agent.Adapter {
	return []agent.Adapter{
		claude.Adapter{},
		codex.Adapter{},
		gemini.Adapter{},
		cortex.Adapter{},
		cursor.Adapter{},
		copilot.Adapter{},
		opencode.Adapter{},
		qwen.Adapter{},
		pi.Adapter{},
		vscode.Adapter{},
	}
}

// Named returns the adapter with the given name.
func Named(name string) (agent.Adapter, error) {
	for _, adapter := range All() {
		if strings.EqualFold(adapter.Name(), name) {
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

// Setups returns the Setup of every agent that has entries of its own.
func Setups() []agent.Setup {
	var setups []agent.Setup
	for _, adapter := range All() {
		if setup := adapter.Setup(); setup.Name == adapter.Name() {
			setups = append(setups, setup)
		}
	}
	return setups
}

// SetupNamed returns the Setup of the agent with the given name, in any case.
func SetupNamed(name string) (agent.Setup, error) {
	adapter, err := Named(name)
	if err != nil {
		return agent.Setup{}, err
	}
	return adapter.Setup(), nil
}

// Caller reports whether an agent is running this command, and its session if
// known. Where one agent has started another, the variables of both are set and
// none says which is the inner one. No session is named then: the one last
// active is the inner, as the outer waits for it.
func Caller(env agent.Env) (sessionID string, isAgent bool) {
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
