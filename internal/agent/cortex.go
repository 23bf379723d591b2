package agent

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// cortex is Snowflake's Cortex Code.
type cortex struct{ noTranscript }

func (cortex) Name() string  { return "cortex" }
func (cortex) Title() string { return "Cortex Code" }

func (cortex) Encode(event Event, reply Reply) []byte { return encodeHookOutput(event, reply) }

func (cortex) Window(seen Usage, _ string, _ Env) Window { return nominalWindow(seen) }

func (cortex) Caller(env Env) (string, bool) {
	id := env("CORTEX_SESSION_ID")
	return id, id != "" || env("CORTEX_PROJECT_DIR") != ""
}

func (c cortex) sent(payload fields, env Env) bool {
	_, inside := c.Caller(env)
	return inside || strings.Contains(filepath.ToSlash(payload.text("transcript_path")), "cortex/conversations/")
}

func (cortex) Decode(object gjson.Result, env Env) Event {
	payload := split(object)
	event := commonEvent(payload)
	event.ProjectDir, event.Transcript, event.Usage.Model = env("CORTEX_PROJECT_DIR"), "", payload.text("model")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = sessionStart(payload.text("source"))
		event.Reach = Reach{User: true}
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = Prompt, reachBoth(), payload.text("prompt")
	case "PermissionRequest":
		event.Kind, event.Calls = PermissionAsked, []Call{cortexAskedCall(payload, event.Dir)}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = AfterTool, reachBoth(), []Call{cortexEndedCall(payload, event.Dir)}
	case "PostToolUseFailure":
		event.Kind, event.Calls = AfterTool, []Call{payloadCall(payload, event.Dir).ended(Failed, payload.text("error"))}
	case "Stop":
		event.Kind, event.Reach, event.Answer = TurnEnd, Reach{User: true}, payload.text("last_assistant_message")
	case "PreCompact":
		event.Kind = BeforeCompact
	case "SessionEnd":
		event.Kind, event.Cleared = SessionEnd, payload.text("reason") == "clear"
	}
	return event
}

// cortexAskedCall reads a request that names a resource in place of the tool's arguments.
func cortexAskedCall(payload fields, dir string) Call {
	call, resource := payloadCall(payload, dir), payload.get("tool_input").Get("resource").Str
	if call.Kind == Shell {
		call.Command = cmp.Or(call.Command, resource)
	} else if (call.Kind == Read || call.Kind == Edit) && call.Paths == nil {
		call.Paths = absolute(dir, resource)
	}
	return call
}

func cortexEndedCall(payload fields, dir string) Call {
	whole := payload.get("tool_response")
	response := split(whole)
	content := response.get("content")
	if !content.Exists() {
		content = whole
	}
	call, metrics := payloadCall(payload, dir).ended(Succeeded, contentText(content)), response.get("metrics")
	call.Duration = time.Duration(count(metrics.Get("duration_ms"))) * time.Millisecond
	if code := metrics.Get("bash.exit_code").Int(); code != 0 {
		return call.exited(int(code))
	}
	if status := response.text("status"); status == "error" || status == "failed" {
		call.Outcome = Failed
	}
	return call
}
