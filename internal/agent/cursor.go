package agent

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// cursorAgent is the agent in the Cursor editor and its CLI.
type cursorAgent struct{ noTranscript }

func (cursorAgent) Name() string  { return "cursor" }
func (cursorAgent) Title() string { return "Cursor" }

func (cursorAgent) Caller(env Env) (string, bool) { return "", env("CURSOR_AGENT") != "" }

// Window ignores the model's own size, which Cursor gives only in Max Mode.
func (cursorAgent) Window(seen Usage, _ string, _ Env) Window {
	return nominalWindow(Usage{Window: seen.Window})
}

func (cursorAgent) sent(payload fields, env Env) bool {
	return payload.first("cursor_version", "conversation_id").Exists() || env("CURSOR_VERSION") != ""
}

// Encode has one field to fill, as no event reaches both the user and the model.
func (cursorAgent) Encode(event Event, reply Reply) []byte {
	switch reply = reply.within(event.Reach); {
	case reply.Model != "":
		return []byte(`{"additional_context":` + quote(reply.Model) + "}\n")
	case reply.User != "":
		return []byte(`{"user_message":` + quote(reply.User) + "}\n")
	}
	return nil
}

func (cursorAgent) Decode(object gjson.Result, env Env) Event {
	payload := split(object)
	root := cmp.Or(env("CURSOR_PROJECT_DIR"), payload.get("workspace_roots").Get("0").Str)
	event := Event{
		Name:       payload.text("hook_event_name"),
		SessionID:  cmp.Or(payload.text("conversation_id"), payload.text("session_id")),
		SubAgent:   payload.text("parent_tool_call_id") != "",
		Dir:        cmp.Or(payload.text("cwd"), root),
		ProjectDir: root,
		Usage:      Usage{Model: payload.text("model"), ClientVersion: payload.text("cursor_version")},
	}
	switch strings.ToLower(event.Name) {
	case "sessionstart":
		event.Kind, event.Reach = SessionStart, Reach{Model: true}
	case "beforesubmitprompt", "userpromptsubmit":
		event.Kind, event.Prompt = Prompt, payload.text("prompt")
	case "posttooluse":
		event.Kind, event.Reach, event.Calls = AfterTool, Reach{Model: true}, []Call{cursorEndedCall(payload, event.Dir)}
	case "posttoolusefailure":
		event.Kind, event.Calls = AfterTool, []Call{cursorFailedCall(payload, event.Dir)}
	case "stop":
		if event.Kind = TurnEnd; payload.text("status") == "aborted" {
			event.Kind = Interrupt
		}
	case "precompact":
		// Its token count is of the context about to go, so only the window is kept.
		event.Kind, event.Reach, event.lastWordOnCompaction = BeforeCompact, Reach{User: true}, true
		event.Usage.Window = count(payload.get("context_window_size"))
	case "sessionend":
		event.Kind = SessionEnd
	}
	return event
}

func cursorEndedCall(payload fields, dir string) Call {
	call := payloadCall(payload, dir).ended(Succeeded, payload.get("tool_output").String())
	call.Duration = time.Duration(count(payload.get("duration"))) * time.Millisecond
	if call.Kind != Shell || !IsWhole(call.Output) {
		return call
	}
	result := split(gjson.Parse(call.Output))
	if code := result.get("exitCode").Int(); code != 0 {
		call.Output = result.text("output") + result.text("stdout") + result.text("stderr")
		return call.exited(int(code))
	}
	return call
}

func cursorFailedCall(payload fields, dir string) Call {
	outcome := Failed
	if payload.get("is_interrupt").Bool() {
		outcome = Stopped
	} else if payload.text("failure_type") == "permission_denied" {
		outcome = Refused
	}
	return payloadCall(payload, dir).ended(outcome, payload.text("error_message"))
}
