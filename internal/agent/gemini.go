package agent

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// gemini is Google's Gemini CLI.
type gemini struct{}

func (gemini) Name() string  { return "gemini" }
func (gemini) Title() string { return "Gemini CLI" }

func (gemini) Encode(event Event, reply Reply) []byte { return encodeHookOutput(event, reply) }

func (gemini) Caller(env Env) (string, bool) {
	id := env("GEMINI_SESSION_ID")
	return id, id != "" || env("GEMINI_CLI") == "1"
}

func (gemini) Decode(object gjson.Result, env Env) Event {
	payload := split(object)
	event := commonEvent(payload)
	event.ProjectDir = env("GEMINI_PROJECT_DIR")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = sessionStart(payload.text("source"))
		event.Reach = Reach{User: true, Model: event.Start != AfterClear} // the client drops it after /clear
		if event.Start == Resumed {
			event.Transcript = "" // it names a stub; later events name the real file
		}
	case "BeforeAgent":
		event.Kind, event.Reach, event.Prompt = Prompt, reachBoth(), geminiTyped(payload)
	case "Notification":
		if payload.text("notification_type") == "ToolPermission" {
			event.Kind, event.Calls = PermissionAsked, []Call{geminiAskedCall(split(payload.get("details")), event.Dir)}
			geminiPlace(&event)
		}
	case "AfterTool":
		response := split(payload.get("tool_response"))
		event.Kind, event.Calls = AfterTool, []Call{geminiEndedCall(payload, response, event.Dir)}
		event.Reach = Reach{User: true, Model: !response.get("error").IsObject()} // of an error, the model gets only the message
		geminiPlace(&event)
	case "AfterAgent":
		event.Kind, event.Reach, event.Answer = TurnEnd, Reach{User: true}, payload.text("prompt_response")
	case "PreCompress":
		// The automatic one fires before every request, whether or not anything is compressed.
		if payload.text("trigger") == "manual" {
			event.Kind = BeforeCompact
		}
	case "SessionEnd":
		event.Kind, event.Cleared = SessionEnd, payload.text("reason") == "clear"
	}
	return event
}

func geminiCall(id, tool string, input gjson.Result, dir string) Call {
	call := Call{ID: id, Tool: tool, Input: input.Raw, Chars: characters(input)}
	switch tool {
	case "read_file":
		call.Kind, call.Paths = Read, absolute(dir, input.Get("file_path").Str)
	case "write_file", "replace":
		call.Kind, call.Paths = Edit, absolute(dir, input.Get("file_path").Str)
	case "run_shell_command":
		call.Kind, call.Command = Shell, input.Get("command").Str
	case "exit_plan_mode":
		call.Kind = Plan
	case "ask_user":
		call.Kind = Question
	case "invoke_agent":
		call.Kind = Delegate
	}
	return call
}

// geminiAskedCall reads a permission dialog, which describes the call without naming it.
func geminiAskedCall(details fields, dir string) Call {
	switch kind := details.text("type"); kind {
	case "exec":
		command := details.text("command")
		return Call{Tool: "run_shell_command", Kind: Shell, Command: command, Input: commandInput(command)}
	case "edit":
		return Call{Tool: "replace", Kind: Edit, Paths: absolute(dir, details.text("filePath"))}
	default:
		return geminiCall("", kind, gjson.Result{}, dir)
	}
}

func geminiEndedCall(payload, response fields, dir string) Call {
	input := payload.get("tool_input")
	call := geminiCall("", payload.text("tool_name"), input, dir)
	call = geminiResult(call, contentText(response.get("llmContent")))
	if failure := response.get("error"); failure.IsObject() {
		call.Outcome, call.Output = Failed, failure.Get("message").Str
	} else if call.Tool == "write_todos" {
		call.Todos, call.ReplacesTodos = todoList(input.Get("todos"), "description"), true
	}
	return call
}

// geminiResult ends a call that raised no error, which a failed command does not.
func geminiResult(call Call, output string) Call {
	call.Outcome, call.Output = Succeeded, output
	call.Chars += runes(output)
	switch {
	case call.Kind == Shell:
		return geminiShellResult(call)
	case call.Kind == Plan && strings.HasPrefix(output, "Plan rejected."):
		call.Outcome, call.ByPerson = Refused, true
		_, call.Reason, call.Reasoned = strings.Cut(output, "Plan rejected. User feedback:")
	}
	return call
}

// geminiShellResult takes off the lines that the client adds after a command's
// output, in the order it adds them. The process ids would make equal results differ.
func geminiShellResult(call Call) Call {
	output := strings.TrimPrefix(call.Output, "<untrusted_context>\n")
	if at := strings.LastIndex(output, "\n</untrusted_context>"); at >= 0 {
		output = output[:at]
	}
	output, _ = cutLastLine(output, "Process Group PGID: ")
	output, _ = cutLastLine(output, "Background PIDs: ")
	output, signal := cutLastLine(output, "Signal: ")
	output, figure := cutLastLine(output, "Exit Code: ")
	call.Output = strings.TrimPrefix(output, "Output: ")
	switch code, _ := strconv.Atoi(figure); {
	case code != 0:
		return call.exited(code)
	case signal != "" && signal != "(none)", strings.HasPrefix(output, "Command was automatically cancelled"):
		call.Outcome = Failed
	case strings.HasPrefix(output, "Command was cancelled by user"):
		call.Outcome = Stopped
	}
	return call
}

// geminiPlace finds the event's call among those that the main agent has
// scheduled. Payloads have no call id, and a sub-agent's look like its parent's.
func geminiPlace(event *Event) {
	call, scheduled := &event.Calls[0], geminiScheduled(event.Transcript, event.Dir)
	at := slices.IndexFunc(scheduled, func(other Call) bool { return other.Tool == call.Tool && other.Input == call.Input })
	if at < 0 {
		at = slices.IndexFunc(scheduled, func(other Call) bool {
			return other.Kind == call.Kind && (other.Tool == call.Tool || call.Kind == Edit) &&
				other.Command == call.Command && slices.Equal(other.Paths, call.Paths)
		})
	}
	switch {
	case at < 0:
		event.SubAgent = slices.ContainsFunc(scheduled, func(other Call) bool { return other.Kind == Delegate })
	case event.Kind == PermissionAsked:
		call.Tool, call.Input = scheduled[at].Tool, scheduled[at].Input
	default:
		call.ID = scheduled[at].ID
	}
}

func geminiHome(env Env) string {
	if home := env("GEMINI_CLI_HOME"); home != "" {
		return filepath.Join(home, ".gemini")
	}
	return inHome(env, ".gemini")
}
