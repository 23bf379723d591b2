// Package cortex is the adapter for Snowflake's Cortex Code.
package cortex

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "cortex" }
func (Adapter) Title() string { return "Cortex Code" }

func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	return agent.NominalWindow(seen)
}

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("CORTEX_SESSION_ID")
	return id, id != "" || env("CORTEX_PROJECT_DIR") != ""
}

func (c Adapter) Sent(payload rawjson.Fields, env agent.Env) bool {
	_, inside := c.Caller(env)
	return inside || strings.Contains(filepath.ToSlash(payload.Text("transcript_path")), "cortex/conversations/")
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.ProjectDir, event.Transcript, event.Usage.Model = env("CORTEX_PROJECT_DIR"), "", payload.Text("model")
	event.Entry = agent.OwnEntry
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = agent.Reach{User: true}
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), payload.Text("prompt")
	case "PreToolUse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{agent.PayloadCall(payload, event.Dir)}
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{askedCall(payload, event.Dir)}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.ReachBoth(), []agent.Call{endedCall(payload, event.Dir)}
	case "PostToolUseFailure":
		event.Kind, event.Calls = agent.AfterTool, []agent.Call{agent.PayloadCall(payload, event.Dir).Ended(agent.Failed, payload.Text("error"))}
	case "Stop":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
	case "PreCompact":
		event.Kind = agent.BeforeCompact
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

// askedCall reads a request that names a resource in place of the tool's arguments.
func askedCall(payload rawjson.Fields, dir string) agent.Call {
	call, resource := agent.PayloadCall(payload, dir), payload.Get("tool_input").Get("resource").Str
	if call.Kind == agent.Shell {
		call.Command = cmp.Or(call.Command, resource)
	} else if (call.Kind == agent.Read || call.Kind == agent.Edit) && call.Paths == nil {
		call.Paths = agent.Absolute(dir, resource)
	}
	return call
}

func endedCall(payload rawjson.Fields, dir string) agent.Call {
	whole := payload.Get("tool_response")
	response := rawjson.Split(whole)
	content := response.Get("content")
	if !content.Exists() {
		content = whole
	}
	call, metrics := agent.PayloadCall(payload, dir).Ended(agent.Succeeded, agent.ContentText(content)), response.Get("metrics")
	call.Duration = time.Duration(rawjson.Count(metrics.Get("duration_ms"))) * time.Millisecond
	code := metrics.Get("bash.exit_code").Int()
	if code != 0 {
		return call.Exited(int(code))
	}
	status := response.Text("status")
	if status == "error" || status == "failed" {
		call.Outcome = agent.Failed
	}
	return call
}
