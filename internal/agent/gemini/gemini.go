// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "gemini" }
func (Adapter) Title() string { return "Gemini CLI" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("GEMINI_SESSION_ID")
	return id, id != "" || env("GEMINI_CLI") == "1"
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.ProjectDir = env("GEMINI_PROJECT_DIR")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = agent.Reach{User: true, Model: event.Start != agent.AfterClear} // the client drops it after /clear
		if event.Start == agent.Resumed {
			event.Transcript = "" // it names a stub; later events name the real file
		}
	case "BeforeAgent":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), geminiTyped(payload)
	case "Notification":
		if payload.Text("notification_type") == "ToolPermission" {
			event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{geminiAskedCall(rawjson.Split(payload.Get("details")), event.Dir)}
			geminiPlace(&event)
		}
	case "AfterTool":
		response := rawjson.Split(payload.Get("tool_response"))
		event.Kind, event.Calls = agent.AfterTool, []agent.Call{geminiEndedCall(payload, response, event.Dir)}
		event.Reach = agent.Reach{User: true, Model: !response.Get("error").IsObject()} // of an error, the model gets only the message
		geminiPlace(&event)
	case "AfterAgent":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("prompt_response")
	case "PreCompress":
		// The automatic one fires before every request, whether or not anything is compressed.
		if payload.Text("trigger") == "manual" {
			event.Kind = agent.BeforeCompact
		}
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

func geminiCall(id, tool string, input gjson.Result, dir string) agent.Call {
	call := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}
	switch tool {
	case "read_file":
		call.Kind, call.Paths = agent.Read, agent.Absolute(dir, input.Get("file_path").Str)
	case "write_file", "replace":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, input.Get("file_path").Str)
	case "run_shell_command":
		call.Kind, call.Command = agent.Shell, input.Get("command").Str
	case "exit_plan_mode":
		call.Kind = agent.Plan
	case "ask_user":
		call.Kind = agent.Question
	case "invoke_agent":
		call.Kind = agent.Delegate
	}
	return call
}

// geminiAskedCall reads a permission dialog, which describes the call without naming it.
func geminiAskedCall(details rawjson.Fields, dir string) agent.Call {
	switch kind := details.Text("type"); kind {
	case "exec":
		command := details.Text("command")
		return agent.Call{Tool: "run_shell_command", Kind: agent.Shell, Command: command, Input: agent.CommandInput(command)}
	case "edit":
		return agent.Call{Tool: "replace", Kind: agent.Edit, Paths: agent.Absolute(dir, details.Text("filePath"))}
	default:
		return geminiCall("", kind, gjson.Result{}, dir)
	}
}

func geminiEndedCall(payload, response rawjson.Fields, dir string) agent.Call {
	input := payload.Get("tool_input")
	call := geminiCall("", payload.Text("tool_name"), input, dir)
	call = geminiResult(call, agent.ContentText(response.Get("llmContent")))
	if failure := response.Get("error"); failure.IsObject() {
		call.Outcome, call.Output = agent.Failed, failure.Get("message").Str
	} else if call.Tool == "write_todos" {
		call.Todos, call.ReplacesTodos = agent.TodoList(input.Get("todos"), "description"), true
	}
	return call
}

// geminiResult ends a call that raised no error, which a failed command does not.
func geminiResult(call agent.Call, output string) agent.Call {
	call.Outcome, call.Output = agent.Succeeded, output
	call.Chars += rawjson.Runes(output)
	switch {
	case call.Kind == agent.Shell:
		return geminiShellResult(call)
	case call.Kind == agent.Plan && strings.HasPrefix(output, "Plan rejected."):
		call.Outcome, call.ByPerson = agent.Refused, true
		_, call.Reason, call.Reasoned = strings.Cut(output, "Plan rejected. User feedback:")
	}
	return call
}

// geminiShellResult takes off the lines that the client adds after a command's
// output, in the order it adds them. The process ids would make equal results differ.
func geminiShellResult(call agent.Call) agent.Call {
	output := strings.TrimPrefix(call.Output, "<untrusted_context>\n")
	if at := strings.LastIndex(output, "\n</untrusted_context>"); at >= 0 {
		output = output[:at]
	}
	output, _ = agent.CutLastLine(output, "Process Group PGID: ")
	output, _ = agent.CutLastLine(output, "Background PIDs: ")
	output, signal := agent.CutLastLine(output, "Signal: ")
	output, figure := agent.CutLastLine(output, "Exit Code: ")
	call.Output = strings.TrimPrefix(output, "Output: ")
	switch code, _ := strconv.Atoi(figure); {
	case code != 0:
		return call.Exited(code)
	case signal != "" && signal != "(none)", strings.HasPrefix(output, "Command was automatically cancelled"):
		call.Outcome = agent.Failed
	case strings.HasPrefix(output, "Command was cancelled by user"):
		call.Outcome = agent.Stopped
	}
	return call
}

// geminiPlace finds the event's call among those that the main agent has
// scheduled. Payloads have no call id, and a sub-agent's look like its parent's.
func geminiPlace(event *agent.Event) {
	call, scheduled := &event.Calls[0], geminiScheduled(event.Transcript, event.Dir)
	at := slices.IndexFunc(scheduled, func(other agent.Call) bool { return other.Tool == call.Tool && other.Input == call.Input })
	if at < 0 {
		at = slices.IndexFunc(scheduled, func(other agent.Call) bool {
			return other.Kind == call.Kind && (other.Tool == call.Tool || call.Kind == agent.Edit) &&
				other.Command == call.Command && slices.Equal(other.Paths, call.Paths)
		})
	}
	switch {
	case at < 0:
		event.SubAgent = slices.ContainsFunc(scheduled, func(other agent.Call) bool { return other.Kind == agent.Delegate })
	case event.Kind == agent.PermissionAsked:
		call.Tool, call.Input = scheduled[at].Tool, scheduled[at].Input
	default:
		call.ID = scheduled[at].ID
	}
}

func configDir(env agent.Env) string {
	if home := env("GEMINI_CLI_HOME"); home != "" {
		return filepath.Join(home, ".gemini")
	}
	return agent.InHome(env, ".gemini")
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string {
	return []string{"gemini", "--prompt-interactive=" + prompt}
}
