// Package codex is the adapter for OpenAI's Codex CLI.
package codex

import (
	"cmp"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "codex" }
func (Adapter) Title() string { return "Codex CLI" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := cmp.Or(env("CODEX_SESSION_ID"), env("CODEX_THREAD_ID"))
	return id, id != ""
}

func (Adapter) Decode(payload rawjson.Fields, _ agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.Usage.Model = payload.Text("model")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach, event.Unannounced = agent.ReachBoth(), event.Start == agent.AfterClear
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), payload.Text("prompt")
	case "PreToolUse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{payloadRequest(payload, event.Dir)}
		// A failed patch fires nothing, so the next attempt is the first chance to speak of it.
		if event.Calls[0].Kind == agent.Edit {
			event.Reach = agent.ReachBoth()
		}
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{payloadRequest(payload, event.Dir)}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.ReachBoth(), []agent.Call{payloadCall(payload, event)}
	case "Interrupt":
		event.Kind = agent.Interrupt
	case "Stop":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
	case "PreCompact":
		event.Kind, event.Automatic = agent.BeforeCompact, payload.Text("trigger") == "auto"
	case "SessionEnd":
		event.Kind = agent.SessionEnd
	}
	return event
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"codex", "--", prompt} }

// Fits counts bytes: the limit is 2,500 tokens, and Codex takes four bytes for one.
func (Adapter) Fits(context string) bool { return len(context) <= agent.MaxContext }
