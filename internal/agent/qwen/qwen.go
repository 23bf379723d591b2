// Package qwen is the adapter for Qwen Code.
package qwen

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "qwen" }
func (Adapter) Title() string { return "Qwen Code" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("QWEN_CODE_SESSION_ID")
	return id, id != "" || env("QWEN_CODE") == "1"
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string {
	return []string{"qwen", "--prompt-interactive=" + prompt}
}

// Decode translates a hook payload. The client shows the user a reply only at Stop.
func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.ProjectDir, event.Turn = env("QWEN_PROJECT_DIR"), "" // no row names its turn
	usual := agent.Reach{Model: true, UserLater: true}
	switch event.Name {
	case "SessionStart":
		// After a compaction, text would miss the next request and then stay in the system prompt.
		if event.Kind, event.Start = agent.StartOf(payload.Text("source")); event.Kind == agent.SessionStart {
			event.Reach = usual
		}
	case "UserPromptSubmit":
		if strings.TrimSpace(payload.Text("prompt")) != "" { // it also fires, empty, after each batch of calls
			event.Kind, event.Reach, event.Prompt = agent.Prompt, usual, cmp.Or(payload.Text("submitted_prompt"), payload.Text("prompt"))
		}
	case "PreToolUse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{payloadRequest(payload, event.Dir)}
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{payloadRequest(payload, event.Dir)}
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, usual, []agent.Call{payloadCall(payload, event.Dir)}
	case "PostToolBatch":
		if event.Calls = batchCalls(payload.Get("tool_calls"), event.Dir); len(event.Calls) > 0 {
			event.Kind, event.Reach, event.Batch = agent.AfterTool, usual, true
		}
	case "Notification":
		if payload.Text("notification_type") == "idle_prompt" { // all that follows Esc or a refusal
			event.Kind, event.Idle = agent.Interrupt, true
		}
	case "Stop":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
		event.Usage = agent.Usage{Tokens: rawjson.Count(payload.Get("input_tokens")), Window: rawjson.Count(payload.Get("context_limit"))}
	case "StopFailure":
		event.Kind, event.Answer = agent.TurnEnd, payload.Text("error_details")
		event.Cutoff = agent.CutoffOf(payload.Text("error") + " " + event.Answer)
	case "PreCompact":
		event.Kind, event.Reach, event.Automatic = agent.BeforeCompact, agent.Reach{Summariser: true}, payload.Text("trigger") == "auto"
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

// Encode gives the summariser its text where the model gets its own.
func (a Adapter) Encode(event agent.Event, reply agent.Reply) []byte {
	return a.Defaults.Encode(event, agent.Reply{User: reply.User, Model: cmp.Or(reply.Model, reply.Summariser)})
}

// The client compacts at a share of its window, or sooner if less than the reserve is left.
const (
	usualShare = 0.85
	reserve    = 33_000
)

// Window ignores coco's table of models, as the client has its own.
func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	window, share := agent.NominalWindow(agent.Usage{Window: seen.Window}), usualShare
	for _, path := range settingsFiles(projectDir, env) {
		settings, _ := userfile.ReadJSON(path)
		if own := gjson.Get(settings, "context.autoCompactThreshold").Num; own > 0 {
			share = min(own, 1)
		}
	}
	point := int(float64(window.Size) * share)
	if window.Size > reserve {
		point = min(point, window.Size-reserve)
	}
	return window.CompactingAt(point)
}

func configDir(env agent.Env) string { return cmp.Or(env("QWEN_HOME"), agent.InHome(env, ".qwen")) }

func settingsFiles(projectDir string, env agent.Env) []string {
	return agent.SettingsFiles(configDir(env), projectDir, ".qwen", "settings.json")
}
