package qwen

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// lookingTools are the client's own that change no file.
const lookingTools text.Words = "list_directory read_many_files glob grep_search search_file_content web_search web_fetch " +
	"todo_write skill lsp tool_search enter_plan_mode"

// payloadRequest takes the model's id for the call, as tool_use_id differs between events.
func payloadRequest(payload rawjson.Fields, dir string) agent.Call {
	return request(payload.Text("tool_call_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

func request(id, tool string, input gjson.Result, dir string) agent.Call {
	call, arguments := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}, rawjson.Split(input)
	call.Background = arguments.Is("is_background") || arguments.Is("run_in_background")
	call.OnlyLooks = lookingTools.Has(tool)
	switch tool {
	case "read_file":
		call.Kind, call.Paths = agent.Read, agent.Absolute(dir, arguments.First("file_path", "absolute_path").Str)
	case "write_file", "edit", "notebook_edit":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, arguments.First("file_path", "notebook_path").Str)
	case "run_shell_command":
		call.Kind, call.Command = agent.Shell, arguments.Text("command")
		call.Dir = agent.OwnFolder(dir, arguments.Text("directory"))
	case "exit_plan_mode":
		call.Kind = agent.Plan
	case "ask_user_question":
		call.Kind = agent.Question
	case "agent", "task":
		call.Kind = agent.Delegate
	case "todo_write":
		call.Todos, call.ReplacesTodos = agent.TodoList(arguments.Get("todos"), "content"), true
	}
	return call
}

func payloadCall(payload rawjson.Fields, dir string) agent.Call {
	call := payloadRequest(payload, dir)
	call.Duration = time.Duration(rawjson.Count(payload.Get("duration_ms"))) * time.Millisecond
	status, output := "success", agent.ContentText(payload.In("tool_response").Get("llmContent"))
	if payload.Is("is_interrupt") {
		status, output = "cancelled", payload.Text("error")
	} else if payload.Raw("error") != "" {
		status, output = "error", payload.Text("error")
	}
	return call.EndedBy(result(call.ID, call.Tool, status, output))
}

// batchCalls reads every call of a reply. No other event reports one that was refused, or had bad arguments.
func batchCalls(batch gjson.Result, dir string) (calls []agent.Call) {
	for _, item := range rawjson.Items(batch) {
		entry := rawjson.Split(item)
		response := rawjson.Split(entry.In("tool_response").Get("response_parts").Get("0.functionResponse"))
		call := payloadRequest(entry, dir)
		calls = append(calls, call.EndedBy(result(call.ID, call.Tool, entry.Text("status"), responseText(response))))
	}
	return calls
}

// responseText is a function response without what coco's hooks have added to it.
func responseText(response rawjson.Fields) string {
	text := response.In("response").First("output", "error").Str
	for _, opening := range [...]string{"\n\ncoco: ", "\n\n# coco brief"} {
		text, _, _ = strings.Cut(text, opening)
	}
	return text
}

func result(id, tool, status, output string) agent.Call {
	call := agent.Call{ID: id}.Ended(agent.Succeeded, output)
	switch {
	case status == "cancelled" && strings.Contains(output, "User did not allow"):
		call.Outcome, call.ByPerson = agent.Refused, true
	case status == "cancelled":
		call.Outcome = agent.Stopped
	case status != "success":
		call.Outcome = agent.Failed
	}
	switch tool {
	case "run_shell_command":
		return withoutShellFrame(call)
	case "ask_user_question":
		call.Answers = answersIn(output)
	}
	return call
}

// answersIn reads lines of "**header**: answer".
func answersIn(output string) (answers []agent.Answer) {
	for _, item := range strings.Split(output, "\n**")[1:] {
		header, words, found := strings.Cut(item, "**: ")
		if found {
			answers = append(answers, agent.Answer{Question: header, Answer: strings.TrimSpace(words)})
		}
	}
	return answers
}

// withoutShellFrame takes off the labelled lines round a command's output. The process id would make equal results differ.
func withoutShellFrame(call agent.Call) agent.Call {
	_, framed, _ := strings.Cut(call.Output, "\nDirectory: ")
	_, framed, _ = strings.Cut(framed, "\nOutput: ")
	end := strings.LastIndex(framed, "\nSignal: ")
	if end < 0 {
		return call
	}
	output, figure := agent.CutLastLine(framed[:end], "Exit Code: ")
	call.Output = strings.TrimSuffix(output, "\nError: (none)")
	if call.Output == "(empty)" {
		call.Output = ""
	}
	if code, _ := strconv.Atoi(figure); code != 0 && call.Outcome != agent.Stopped {
		return call.Exited(code)
	}
	return call
}
