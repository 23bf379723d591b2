package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

func payloadRequest(payload rawjson.Fields, dir string) agent.Call {
	return request(payload.Text("tool_use_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

// lookingTools are the client's own that change no file.
const lookingTools text.Words = "Glob Grep LS LSP NotebookRead WebFetch WebSearch ToolSearch Skill SlashCommand EnterPlanMode StructuredOutput " +
	"TodoRead TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop BashOutput KillShell KillBash SendMessage " +
	"CronCreate CronDelete CronList ScheduleWakeup ListMcpResourcesTool ReadMcpResourceTool"

func request(id, tool string, input gjson.Result, dir string) agent.Call {
	call, arguments := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}, rawjson.Split(input)
	call.Background, call.OnlyLooks = arguments.Is("run_in_background"), lookingTools.Has(tool)
	switch tool {
	case "Read":
		call.Kind, call.Paths = agent.Read, agent.Absolute(dir, arguments.Text("file_path"))
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		call.Kind, call.Paths = agent.Edit, agent.Absolute(dir, arguments.First("file_path", "notebook_path").Str)
	case "Bash", "PowerShell":
		call.Kind, call.Command = agent.Shell, arguments.Text("command")
	case "Monitor": // it runs a command, but its result is not that command's
		call.Command, call.Background = arguments.Text("command"), true
	case "ExitPlanMode":
		call.Kind = agent.Plan
	case "AskUserQuestion":
		call.Kind = agent.Question
	case "Agent", "Task":
		call.Kind = agent.Delegate
	case "TodoWrite":
		call.Todos, call.ReplacesTodos = agent.TodoList(arguments.Get("todos"), "content"), true
	case "TaskCreate":
		call.Todos = []agent.Todo{{Text: arguments.Text("subject"), Status: agent.TodoOpen}}
	case "TaskUpdate":
		call.Todos = []agent.Todo{{ID: arguments.Get("taskId").String(), Text: arguments.Text("subject"), Status: agent.TodoStatusOf(arguments.Text("status"))}}
	}
	return call
}

// result reads the text that the model is given. Some errors are known only by their words.
func result(id, output string, isError bool) agent.Call {
	call := agent.Call{ID: id}.Ended(agent.Succeeded, output)
	failure, invalid := strings.CutPrefix(output, "<tool_use_error>")
	switch {
	case invalid:
		call.Outcome, call.Output = agent.Failed, strings.TrimSuffix(failure, "</tool_use_error>")
		if text.HasAnyPrefix(failure, "Sibling tool call errored", "Cancelled: parallel tool call") {
			call.Outcome = agent.Cancelled
		}
	case strings.HasPrefix(output, refusal), isError && isRefusal(output):
		call.Outcome = agent.Refused
		_, call.Reason, call.Reasoned = strings.Cut(output, "the user said:\n")
		call.Reason, _, _ = strings.Cut(call.Reason, "\n\nNote: The user's next message")
		if strings.HasPrefix(call.Reason, "The user wants to clarify these questions") { // the client's words
			call.Reason = ""
		}
	case isError && (strings.Contains(output, "[Request interrupted by user") || output == "Interrupted by user"):
		call.Outcome = agent.Stopped
	case isError:
		call.Outcome = agent.Failed
	}
	return call
}

const refusal = "The user doesn't want to "

func isRefusal(output string) bool {
	return text.HasAnyPrefix(output, refusal, "User rejected ", "User chose to stay in plan mode",
		"Permission to use ", "Permission for this ", "Claude requested permissions ",
		"This command requires approval", "This Bash command contains multiple operations", "PreToolUse:", "Hook PreToolUse")
}

// describe adds what only a tool's structured response says, which payloads and transcripts both have.
func describe(call *agent.Call, response rawjson.Fields) {
	call.Background = response.Raw("backgroundTaskId") != "" || response.Is("isAsync")
	if response.Raw("plan") != "" && response.Raw("isAgent") != "" {
		call.Plan = agent.ApprovedPlan{Path: strings.Clone(response.Text("filePath")), Text: strings.Clone(response.Text("plan"))}
	}
	if response.Raw("questions") != "" {
		for _, answer := range response.In("answers") {
			call.Answers = append(call.Answers, agent.Answer{Question: answer.Key, Answer: gjson.Parse(answer.Raw).String()})
		}
	}
	task := response.In("task")
	if len(task) == 2 && task.Raw("id") != "" && task.Raw("subject") != "" { // all that TaskCreate gives
		call.Todos = []agent.Todo{{ID: task.Get("id").String(), Text: task.Text("subject"), Status: agent.TodoOpen}}
	}
}

func payloadCall(payload rawjson.Fields, dir string) agent.Call {
	call := payloadRequest(payload, dir)
	call.Duration = time.Duration(rawjson.Count(payload.Get("duration_ms"))) * time.Millisecond
	if payload.Text("hook_event_name") == "PostToolUseFailure" {
		ended := result(call.ID, payload.Text("error"), true)
		if payload.Is("is_interrupt") {
			ended.Outcome = agent.Stopped
		}
		return call.EndedBy(ended)
	}
	response := payload.In("tool_response")
	ended := agent.Call{ID: call.ID, Outcome: agent.Succeeded}
	if call.Kind != agent.Edit { // an edit's response holds the whole file, which the model never sees
		ended = ended.Ended(agent.Succeeded, responseText(payload.Get("tool_response"), response))
		describe(&ended, response)
	}
	if removesWorktree(call) { // the session has left that folder by now
		call.Removes = agent.Absolute(dir, response.Text("worktreePath"))
	}
	if call.Tool == "TaskCreate" {
		call.Todos[0].ID = response.In("task").Get("id").String()
	}
	return call.EndedBy(ended)
}

// responseText comes as near as a structured response allows to what the model is given.
func responseText(whole gjson.Result, response rawjson.Fields) string {
	switch {
	case !whole.IsObject():
		return agent.ContentText(whole)
	case response.Raw("stdout") != "":
		return strings.Trim(response.Text("stdout")+"\n"+response.Text("stderr"), "\n")
	case response.Raw("file") != "":
		return response.In("file").Text("content")
	case response.Raw("content") != "":
		return agent.ContentText(response.Get("content"))
	default:
		return whole.Raw
	}
}

// batchCalls reads every call of a reply. One that failed as it ran looks like
// a success here, but has fired a hook of its own.
func batchCalls(batch gjson.Result, dir string) (calls []agent.Call) {
	for _, item := range rawjson.Items(batch) {
		entry := rawjson.Split(item)
		call := payloadRequest(entry, dir)
		text := agent.ContentText(entry.Get("tool_response"))
		call = call.EndedBy(result(call.ID, text, isRefusal(text))) // a batch has no error flag
		// Without an id, a call that ran cannot be told from the one that its own hook reported.
		if call.ID != "" || call.Outcome != agent.Succeeded {
			calls = append(calls, call)
		}
	}
	return calls
}
