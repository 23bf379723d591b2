package gemini

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// lookingTools are the client's own that change no file.
const lookingTools text.Words = "list_directory read_many_files glob grep_search search_file_content google_web_search web_fetch " +
	"write_todos activate_skill get_internal_docs enter_plan_mode update_topic list_background_processes read_background_output"

func request(id, tool string, input gjson.Result, dir string) agent.Call {
	call := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input), OnlyLooks: lookingTools.Has(tool)}
	switch tool {
	case "read_file":
		call.Kind, call.Paths = agent.Read, agent.Absolute(dir, input.Get("file_path").Str)
	case "write_file", "replace":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, input.Get("file_path").Str)
	case "run_shell_command":
		call.Kind, call.Command = agent.Shell, input.Get("command").Str
		call.Dir = agent.OwnFolder(dir, rawjson.Split(input).First("dir_path", "directory").Str)
		call.Background = input.Get("is_background").Bool()
	case "exit_plan_mode":
		call.Kind = agent.Plan
	case "ask_user":
		call.Kind = agent.Question
	case "invoke_agent":
		call.Kind = agent.Delegate
	}
	return call
}

// askedCall reads a permission dialog, which describes the call without naming it.
func askedCall(details rawjson.Fields, dir string) agent.Call {
	kind := details.Text("type")
	switch kind {
	case "exec":
		command := details.Text("command")
		return agent.Call{Tool: "run_shell_command", Kind: agent.Shell, Command: command, Input: agent.CommandInput(command)}
	case "edit":
		return agent.Call{Tool: "replace", Kind: agent.Edit, Paths: agent.Absolute(dir, details.Text("filePath"))}
	default:
		return request("", kind, gjson.Result{}, dir)
	}
}

func payloadCall(payload, response rawjson.Fields, dir string) agent.Call {
	input := payload.Get("tool_input")
	call := request("", payload.Text("tool_name"), input, dir)
	call = finish(call, agent.ContentText(response.Get("llmContent")))
	failure := response.Get("error")
	if failure.IsObject() {
		call.Outcome, call.Output, call.Todos, call.ReplacesTodos = agent.Failed, failure.Get("message").Str, nil, false
	}
	return call
}

// finish ends a call that raised no error, which a failed command does not.
func finish(call agent.Call, output string) agent.Call {
	call.Outcome, call.Output = agent.Succeeded, output
	call.Chars += rawjson.Runes(output)
	switch {
	case call.Kind == agent.Shell:
		return finishShell(call)
	case call.Kind == agent.Plan && strings.HasPrefix(output, "Plan rejected."):
		call.Outcome, call.ByPerson = agent.Refused, true
		_, call.Reason, call.Reasoned = strings.Cut(output, "Plan rejected. User feedback:")
		call.Reason = strings.TrimSpace(call.Reason)
	case call.Kind == agent.Plan:
		_, path, _ := strings.Cut(output, "plan is stored at: ")
		call.Plan.Path, _, _ = strings.Cut(path, "\n")
	case call.Kind == agent.Question:
		for _, answer := range rawjson.Split(gjson.Get(output, "answers")) { // keyed by the question's index
			question := gjson.Get(call.Input, "questions").Get(gjson.Escape(answer.Key)).Get("question").Str
			call.Answers = append(call.Answers, agent.Answer{Question: question, Answer: gjson.Parse(answer.Raw).String()})
		}
	case call.Tool == "write_todos":
		call.Todos, call.ReplacesTodos = agent.TodoList(gjson.Get(call.Input, "todos"), "description"), true
	}
	return call
}

// finishShell takes off the lines that the client adds after a command's
// output, in the order it adds them. The process ids would make equal results differ.
func finishShell(call agent.Call) agent.Call {
	output := strings.TrimPrefix(call.Output, "<untrusted_context>\n")
	at := strings.LastIndex(output, "\n</untrusted_context>")
	if at >= 0 {
		output = output[:at]
	}
	output, _ = agent.CutLastLine(output, "Process Group PGID: ")
	output, _ = agent.CutLastLine(output, "Background PIDs: ")
	output, signal := agent.CutLastLine(output, "Signal: ")
	output, figure := agent.CutLastLine(output, "Exit Code: ")
	call.Output = strings.TrimPrefix(output, "Output: ")
	code, _ := strconv.Atoi(figure)
	switch {
	case code != 0:
		return call.Exited(code)
	case signal != "" && signal != "(none)", strings.HasPrefix(output, "Command was automatically cancelled"):
		call.Outcome = agent.Failed
	case strings.HasPrefix(output, "Command was cancelled by user"):
		call.Outcome = agent.Stopped
	}
	return call
}

// placeCall finds the event's call among those that the main agent has
// scheduled. Payloads have no call id, and a sub-agent's look like its parent's.
func placeCall(event *agent.Event) {
	call, scheduled := &event.Calls[0], scheduledCalls(event.Transcript, event.Dir)
	at := slices.IndexFunc(scheduled, func(other agent.Call) bool { return other.Tool == call.Tool && other.Input == call.Input })
	exact := at >= 0
	if !exact {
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
		call.ID, call.Reply = scheduled[at].ID, agent.LatestReply
		// Equal calls in one reply cannot be told apart.
		if !exact || slices.ContainsFunc(scheduled[at+1:], func(other agent.Call) bool { return other.Tool == call.Tool && other.Input == call.Input }) {
			call.ID = ""
		}
	}
}
