// Package vscode is the adapter for the agent in VS Code's chat. It has no
// entries of its own, and runs the Copilot CLI's and Claude Code's.
package vscode

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/copilot"
	"coco/internal/agent/rawjson"
)

// idSuffix starts what the editor adds to a call's id in a payload, but not in a transcript.
const idSuffix = "__vscode-"

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "vscode" }
func (Adapter) Title() string { return "VS Code" }

// Setup is the Copilot CLI's.
func (Adapter) Setup() agent.Setup { return copilot.Adapter{}.Setup() }

// Caller leaves to the Copilot CLI the sessions that the editor has it run.
func (Adapter) Caller(env agent.Env) (string, bool) {
	return "", env("AI_AGENT") == "github_copilot_vscode_agent" && env("COPILOT_CLI") == ""
}

// Window ignores the model's own size, which the editor caps.
func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	return agent.NominalWindow(agent.Usage{Window: seen.Window})
}

// Sent goes by the extension's folder, and by a call's id where there is no transcript.
func (Adapter) Sent(payload rawjson.Fields, _ agent.Env) bool {
	path := payload.Text("transcript_path")
	return strings.Contains(path, ".copilot-chat/transcripts/") || strings.Contains(path, `.copilot-chat\transcripts\`) ||
		strings.Contains(payload.Raw("tool_use_id"), idSuffix)
}

// Decode translates a hook payload. No event ends a session, and none gives a token count.
func (Adapter) Decode(payload rawjson.Fields, _ agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	id, _, _ := strings.Cut(payload.Text("tool_use_id"), idSuffix)
	call := request(id, payload.Text("tool_name"), payload.Get("tool_input"), event.Dir)
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Reach = agent.SessionStart, agent.ReachBoth()
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), payload.Text("prompt")
	case "PreToolUse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{call}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.ReachBoth(), []agent.Call{ended(call, payload.Text("tool_response"))}
	case "Stop":
		event.Kind, event.Reach = agent.TurnEnd, agent.Reach{User: true}
	case "PreCompact":
		event.Kind, event.LastWordOnCompaction = agent.BeforeCompact, true
	}
	if event.Kind != agent.Ignored && event.Kind != agent.TurnEnd && call.Kind != agent.Delegate {
		event.SubAgent = isDelegating(event.Transcript)
	}
	return event
}
