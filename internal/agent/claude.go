package agent

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// claude is Anthropic's Claude Code.
type claude struct{}

func (claude) Name() string  { return "claude" }
func (claude) Title() string { return "Claude Code" }

func (claude) Encode(event Event, reply Reply) []byte { return encodeHookOutput(event, reply) }

func (claude) Caller(env Env) (string, bool) {
	id := env("CLAUDE_CODE_SESSION_ID")
	return id, id != "" || env("CLAUDECODE") == "1"
}

func (c claude) Decode(object gjson.Result, env Env) Event { return c.decode(split(object), env) }

func (claude) decode(payload fields, env Env) Event {
	event := commonEvent(payload)
	event.Process, event.ProjectDir = env("CLAUDE_PID"), env("CLAUDE_PROJECT_DIR")
	event.Usage = Usage{
		Model:         payload.text("model"),
		Window:        count(payload.get("context_window").Get("context_window_size")),
		ClientVersion: claudeVersion(env),
	}
	both := reachBoth()
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = sessionStart(payload.text("source"))
		event.Reach = both
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = Prompt, both, payload.text("prompt")
		event.Machine = strings.HasPrefix(strings.TrimSpace(event.Prompt), "<task-notification>")
	case "PermissionRequest":
		event.Kind, event.Calls = PermissionAsked, []Call{claudePayloadCall(payload, event.Dir)}
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.Reach, event.Calls = AfterTool, both, []Call{claudeEndedCall(payload, event.Dir)}
	case "PostToolBatch":
		if event.Calls = claudeUnreportedCalls(payload.get("tool_calls"), event.Dir); len(event.Calls) > 0 {
			event.Kind, event.Reach = AfterTool, both
		}
	case "Interrupt":
		event.Kind, event.Refused = Interrupt, payload.text("reason") == "permission_denied"
	case "Stop":
		// Context given here would force another model call.
		event.Kind, event.Reach, event.Answer = TurnEnd, Reach{User: true}, payload.text("last_assistant_message")
	case "PreCompact":
		event.Kind = BeforeCompact
	case "SessionEnd":
		event.Kind, event.Cleared = SessionEnd, payload.text("reason") == "clear"
	}
	return event
}

// sessionStart reads the source of a SessionStart, which most clients name alike.
func sessionStart(source string) (Kind, Start) {
	switch source {
	case "compact":
		return Compacted, Startup
	case "resume":
		return SessionStart, Resumed
	case "clear":
		return SessionStart, AfterClear
	case "fork":
		return SessionStart, Forked
	default:
		return SessionStart, Startup
	}
}

// claudeVersion reads AI_AGENT, which looks like claude-code_2-1-358_harness.
func claudeVersion(env Env) string {
	rest, found := strings.CutPrefix(env("AI_AGENT"), "claude-code_")
	if !found {
		return ""
	}
	version, _, _ := strings.Cut(rest, "_")
	return strings.ReplaceAll(version, "-", ".")
}

func claudePayloadCall(payload fields, dir string) Call {
	return claudeCall(payload.text("tool_use_id"), payload.text("tool_name"), payload.get("tool_input"), dir)
}

func claudeCall(id, tool string, input gjson.Result, dir string) Call {
	call := Call{ID: id, Tool: tool, Input: input.Raw, Chars: characters(input)}
	switch tool {
	case "Read":
		call.Kind, call.Paths = Read, absolute(dir, input.Get("file_path").Str)
	case "Edit", "MultiEdit", "Write":
		call.Kind, call.Paths = Edit, absolute(dir, input.Get("file_path").Str)
	case "NotebookEdit":
		call.Kind, call.Paths = Edit, absolute(dir, input.Get("notebook_path").Str)
	case "Bash", "PowerShell":
		call.Kind, call.Command = Shell, input.Get("command").Str
	case "ExitPlanMode":
		call.Kind = Plan
	case "AskUserQuestion":
		call.Kind = Question
	case "Agent", "Task":
		call.Kind = Delegate
	}
	return call
}

func claudeEndedCall(payload fields, dir string) Call {
	call := claudePayloadCall(payload, dir)
	call.Duration = time.Duration(count(payload.get("duration_ms"))) * time.Millisecond
	if payload.text("hook_event_name") == "PostToolUseFailure" {
		call.Outcome, call.Output = Failed, payload.text("error")
		call.Chars += characters(payload.get("error"))
		if payload.get("is_interrupt").Bool() {
			call.Outcome = Stopped
		}
		return call
	}
	response := payload.get("tool_response")
	call.Outcome = Succeeded
	if call.Kind != Edit { // an edit's response holds the whole file, which the model never sees
		call.Output = response.Raw
		call.Chars += characters(response)
	}
	call.Todos, call.ReplacesTodos = claudeTodos(call.Tool, payload.get("tool_input"), response)
	return call
}

func claudeTodos(tool string, input, response gjson.Result) (todos []Todo, whole bool) {
	switch tool {
	case "TodoWrite":
		return todoList(input.Get("todos"), "content"), true
	case "TaskCreate":
		return []Todo{{ID: response.Get("task.id").String(), Text: input.Get("subject").Str, Status: TodoOpen}}, false
	case "TaskUpdate":
		return []Todo{{ID: input.Get("taskId").String(), Text: input.Get("subject").Str, Status: todoStatus(input.Get("status").Str)}}, false
	}
	return nil, false
}

const (
	claudeRefusal = "The user doesn't want to proceed with this tool use."
	claudeReason  = "the user said:\n"
)

// claudeUnreportedCalls picks from a batch the calls that fired no hook of their
// own: those that failed validation, and those refused with a reason.
func claudeUnreportedCalls(batch gjson.Result, dir string) []Call {
	var calls []Call
	for _, item := range items(batch) {
		entry := split(item)
		response := entry.text("tool_response")
		failure, failed := strings.CutPrefix(response, "<tool_use_error>")
		if !failed && !strings.HasPrefix(response, claudeRefusal) {
			continue
		}
		call := claudePayloadCall(entry, dir)
		call.Chars += characters(entry.get("tool_response"))
		if failed {
			call.Outcome, call.Output = Failed, strings.TrimSuffix(failure, "</tool_use_error>")
		} else {
			call.Outcome = Refused
			_, call.Reason, call.Reasoned = strings.Cut(response, claudeReason)
		}
		calls = append(calls, call)
	}
	return calls
}
