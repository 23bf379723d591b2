// Package claude is the adapter for Anthropic's Claude Code.
package claude

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "claude" }
func (Adapter) Title() string { return "Claude Code" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("CLAUDE_CODE_SESSION_ID")
	return id, id != "" || env("CLAUDECODE") == "1"
}

// Decode translates a hook payload.
func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.Process, event.ProjectDir = env("CLAUDE_PID"), env("CLAUDE_PROJECT_DIR")
	event.Usage = agent.Usage{
		Model:         payload.Text("model"),
		Window:        rawjson.Count(payload.In("context_window").Get("context_window_size")),
		ClientVersion: version(env),
	}
	both := agent.ReachBoth()
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = both
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, both, payload.Text("prompt")
		event.Machine = isMachine(event.Prompt)
	case "PreToolUse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{pendingCall(payload, event.Dir)}
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{payloadRequest(payload, event.Dir)}
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, both, []agent.Call{payloadCall(payload, event.Dir)}
	case "PostToolBatch":
		event.Calls = batchCalls(payload.Get("tool_calls"), event.Dir)
		if len(event.Calls) > 0 {
			event.Kind, event.Reach, event.Batch = agent.AfterTool, both, true
		}
	case "Interrupt":
		event.Kind, event.Refused = agent.Interrupt, payload.Text("reason") == "permission_denied"
	case "Stop", "StopFailure":
		// Context given here would force another model call.
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
		if event.Name == "StopFailure" {
			event.Cutoff, event.MayGoUnseen = cutoff(payload.Text("error")), true
		}
	case "PreCompact":
		event.Kind, event.Reach, event.Automatic = agent.BeforeCompact, agent.Reach{Summariser: true}, payload.Text("trigger") == "auto"
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

func cutoff(apiError string) agent.Cutoff {
	if apiError == "rate_limit" || apiError == "billing_error" {
		return agent.RateLimited
	}
	return agent.Errored
}

// isMachine knows the wrappers of what tasks, teammates and other sessions send.
func isMachine(prompt string) bool {
	return text.HasAnyPrefix(strings.TrimSpace(prompt),
		"<task-notification", "<teammate-message", "<cross-session-message", "<scheduled-task", "<<autonomous-loop", "Another Claude session sent")
}

// version reads AI_AGENT, which looks like claude-code_2-1-358_harness.
func version(env agent.Env) string {
	rest, found := strings.CutPrefix(env("AI_AGENT"), "claude-code_")
	if !found {
		return ""
	}
	version, _, _ := strings.Cut(rest, "_")
	return strings.ReplaceAll(version, "-", ".")
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"claude", "--", prompt} }
