// Package cursor is the adapter for the agent in the Cursor editor and its CLI.
package cursor

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "cursor" }
func (Adapter) Title() string { return "Cursor" }

func (Adapter) Caller(env agent.Env) (string, bool) { return "", env("CURSOR_AGENT") != "" }

// Window ignores the model's own size, which Cursor gives only in Max Mode.
func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	return agent.NominalWindow(agent.Usage{Window: seen.Window})
}

func (Adapter) Sent(payload rawjson.Fields, env agent.Env) bool {
	return payload.First("cursor_version", "conversation_id").Exists() || env("CURSOR_VERSION") != ""
}

// Encode has one field to fill, as no event reaches both the user and the model.
func (Adapter) Encode(_ agent.Event, reply agent.Reply) []byte {
	switch {
	case reply.Model != "":
		return []byte(`{"additional_context":` + rawjson.Quote(reply.Model) + "}\n")
	case reply.User != "":
		return []byte(`{"user_message":` + rawjson.Quote(reply.User) + "}\n")
	}
	return nil
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	root := agent.URLPath(cmp.Or(env("CURSOR_PROJECT_DIR"), payload.Get("workspace_roots").Get("0").Str))
	event := agent.Event{
		Entry:      agent.OwnEntry,
		Name:       payload.Text("hook_event_name"),
		SessionID:  cmp.Or(payload.Text("conversation_id"), payload.Text("session_id")),
		SubAgent:   payload.Text("parent_tool_call_id") != "",
		Dir:        cmp.Or(agent.URLPath(payload.Text("cwd")), root),
		Turn:       payload.Text("generation_id"),
		ProjectDir: root,
		Usage:      agent.Usage{Model: payload.Text("model"), ClientVersion: payload.Text("cursor_version")},
	}
	switch strings.ToLower(event.Name) {
	case "sessionstart":
		event.Kind, event.Reach = agent.SessionStart, agent.Reach{Model: true}
	case "beforesubmitprompt", "userpromptsubmit":
		event.Kind, event.Prompt = agent.Prompt, payload.Text("prompt")
	case "pretooluse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{agent.PayloadCall(payload, event.Dir)}
	case "posttooluse":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.Reach{Model: true}, []agent.Call{endedCall(payload, event.Dir)}
	case "posttoolusefailure":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.Reach{Model: true}, []agent.Call{failedCall(payload, event.Dir)}
	case "stop":
		event.Kind = agent.TurnEnd
		if payload.Text("status") == "aborted" {
			event.Kind = agent.Interrupt
		}
	case "precompact":
		// Its token count is of the context about to go, so only the window is kept.
		event.Kind, event.Reach, event.LastWordOnCompaction = agent.BeforeCompact, agent.Reach{User: true}, true
		event.Usage.Window = rawjson.Count(payload.Get("context_window_size"))
	case "sessionend":
		event.Kind = agent.SessionEnd
	}
	return event
}

func endedCall(payload rawjson.Fields, dir string) agent.Call {
	call := agent.PayloadCall(payload, dir).Ended(agent.Succeeded, payload.Get("tool_output").String())
	call.Duration = time.Duration(rawjson.Count(payload.Get("duration"))) * time.Millisecond
	if call.Kind != agent.Shell || !rawjson.IsWhole(call.Output) {
		return call
	}
	result := rawjson.Split(gjson.Parse(call.Output))
	call.Output = result.Text("output") + result.Text("stdout") + result.Text("stderr")
	code := result.Get("exitCode").Int()
	if code != 0 {
		return call.Exited(int(code))
	}
	return call
}

func failedCall(payload rawjson.Fields, dir string) agent.Call {
	outcome := agent.Failed
	if payload.Get("is_interrupt").Bool() {
		outcome = agent.Stopped
	} else if payload.Text("failure_type") == "permission_denied" {
		outcome = agent.Refused
	}
	return agent.PayloadCall(payload, dir).Ended(outcome, payload.Text("error_message"))
}
