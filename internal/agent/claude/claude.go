// Package claude is the adapter for Anthropic's Claude Code.
package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "claude" }
func (Adapter) Title() string { return "Claude Code" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("CLAUDE_CODE_SESSION_ID")
	return id, id != "" || env("CLAUDECODE") == "1"
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.Process, event.ProjectDir = env("CLAUDE_PID"), env("CLAUDE_PROJECT_DIR")
	event.Usage = agent.Usage{
		Model:         payload.Text("model"),
		Window:        rawjson.Count(payload.Get("context_window").Get("context_window_size")),
		ClientVersion: claudeVersion(env),
	}
	both := agent.ReachBoth()
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = both
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, both, payload.Text("prompt")
		event.Machine = strings.HasPrefix(strings.TrimSpace(event.Prompt), "<task-notification>")
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{claudePayloadCall(payload, event.Dir)}
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, both, []agent.Call{claudeEndedCall(payload, event.Dir)}
	case "PostToolBatch":
		if event.Calls = claudeUnreportedCalls(payload.Get("tool_calls"), event.Dir); len(event.Calls) > 0 {
			event.Kind, event.Reach = agent.AfterTool, both
		}
	case "Interrupt":
		event.Kind, event.Refused = agent.Interrupt, payload.Text("reason") == "permission_denied"
	case "Stop":
		// Context given here would force another model call.
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
	case "PreCompact":
		event.Kind, event.Reach = agent.BeforeCompact, agent.Reach{Summariser: true}
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

// claudeVersion reads AI_AGENT, which looks like claude-code_2-1-358_harness.
func claudeVersion(env agent.Env) string {
	rest, found := strings.CutPrefix(env("AI_AGENT"), "claude-code_")
	if !found {
		return ""
	}
	version, _, _ := strings.Cut(rest, "_")
	return strings.ReplaceAll(version, "-", ".")
}

func claudePayloadCall(payload rawjson.Fields, dir string) agent.Call {
	return claudeCall(payload.Text("tool_use_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

func claudeCall(id, tool string, input gjson.Result, dir string) agent.Call {
	call := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}
	switch tool {
	case "Read":
		call.Kind, call.Paths = agent.Read, agent.Absolute(dir, input.Get("file_path").Str)
	case "Edit", "MultiEdit", "Write":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, input.Get("file_path").Str)
	case "NotebookEdit":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, input.Get("notebook_path").Str)
	case "Bash", "PowerShell":
		call.Kind, call.Command = agent.Shell, input.Get("command").Str
	case "ExitPlanMode":
		call.Kind = agent.Plan
	case "AskUserQuestion":
		call.Kind = agent.Question
	case "Agent", "Task":
		call.Kind = agent.Delegate
	}
	return call
}

func claudeEndedCall(payload rawjson.Fields, dir string) agent.Call {
	call := claudePayloadCall(payload, dir)
	call.Duration = time.Duration(rawjson.Count(payload.Get("duration_ms"))) * time.Millisecond
	if payload.Text("hook_event_name") == "PostToolUseFailure" {
		call.Outcome, call.Output = agent.Failed, payload.Text("error")
		call.Chars += rawjson.Characters(payload.Get("error"))
		if payload.Get("is_interrupt").Bool() {
			call.Outcome = agent.Stopped
		}
		return call
	}
	response := payload.Get("tool_response")
	call.Outcome = agent.Succeeded
	if call.Kind != agent.Edit { // an edit's response holds the whole file, which the model never sees
		call.Output = response.Raw
		call.Chars += rawjson.Characters(response)
	}
	call.Todos, call.ReplacesTodos = claudeTodos(call.Tool, payload.Get("tool_input"), response)
	return call
}

func claudeTodos(tool string, input, response gjson.Result) (todos []agent.Todo, whole bool) {
	switch tool {
	case "TodoWrite":
		return agent.TodoList(input.Get("todos"), "content"), true
	case "TaskCreate":
		return []agent.Todo{{ID: response.Get("task.id").String(), Text: input.Get("subject").Str, Status: agent.TodoOpen}}, false
	case "TaskUpdate":
		return []agent.Todo{{ID: input.Get("taskId").String(), Text: input.Get("subject").Str, Status: agent.TodoStatusOf(input.Get("status").Str)}}, false
	}
	return nil, false
}

const (
	claudeRefusal = "The user doesn't want to proceed with this tool use."
	claudeReason  = "the user said:\n"
)

// claudeUnreportedCalls picks from a batch the calls that fired no hook of their
// own: those that failed validation, and those refused with a reason.
func claudeUnreportedCalls(batch gjson.Result, dir string) []agent.Call {
	var calls []agent.Call
	for _, item := range rawjson.Items(batch) {
		entry := rawjson.Split(item)
		response := entry.Text("tool_response")
		failure, failed := strings.CutPrefix(response, "<tool_use_error>")
		if !failed && !strings.HasPrefix(response, claudeRefusal) {
			continue
		}
		call := claudePayloadCall(entry, dir)
		call.Chars += rawjson.Characters(entry.Get("tool_response"))
		if failed {
			call.Outcome, call.Output = agent.Failed, strings.TrimSuffix(failure, "</tool_use_error>")
		} else {
			call.Outcome = agent.Refused
			_, call.Reason, call.Reasoned = strings.Cut(response, claudeReason)
		}
		calls = append(calls, call)
	}
	return calls
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"claude", "--", prompt} }
