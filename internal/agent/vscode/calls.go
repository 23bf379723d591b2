package vscode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// lookingTools are the editor's own that change no file.
const lookingTools text.Words = "list_dir file_search grep_search semantic_search search_workspace_symbols list_code_usages vscode_listCodeUsages " +
	"get_errors get_changed_files get_terminal_output terminal_last_command terminal_selection test_failure view_image " +
	"fetch_webpage github_repo get_vscode_api copilot_getNotebookSummary read_notebook_cell_output manage_todo_list tool_search"

func request(id, tool string, input gjson.Result, dir string) agent.Call {
	call, arguments := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}, rawjson.Split(input)
	call.OnlyLooks = lookingTools.Has(tool)
	file := agent.Absolute(dir, agent.URLPath(arguments.Text("filePath")))
	switch tool {
	case "read_file":
		call.Kind, call.Paths = agent.Read, file
	case "create_file", "replace_string_in_file", "insert_edit_into_file", "edit_notebook_file":
		call.Kind, call.Paths = agent.Edit, file
	case "multi_replace_string_in_file":
		for _, path := range arguments.Get("replacements").Get("#.filePath").Array() {
			call.Paths = append(call.Paths, agent.Absolute(dir, path.Str)...)
		}
		slices.Sort(call.Paths)
		call.Kind, call.Paths = agent.Edit, slices.Compact(call.Paths)
	case "apply_patch":
		call.Kind, call.Paths = agent.Edit, agent.PatchPaths(arguments.Text("input"), dir)
	case "run_in_terminal":
		call.Kind, call.Command = agent.Shell, arguments.Text("command")
		call.Background = arguments.Is("isBackground") || arguments.Text("mode") == "async"
	case "vscode_askQuestions":
		call.Kind = agent.Question
	case "runSubagent", "search_subagent", "execution_subagent":
		call.Kind = agent.Delegate
	case "manage_todo_list":
		call.Todos = todoList(arguments.Get("todoList"))
		call.ReplacesTodos = call.Todos != nil
	}
	return call
}

func todoList(list gjson.Result) (todos []agent.Todo) {
	for _, item := range list.Array() {
		todos = append(todos, agent.Todo{Text: item.Get("title").Str, Status: agent.TodoStatusOf(strings.ReplaceAll(item.Get("status").Str, "-", "_"))})
	}
	return todos
}

// ended finishes a call that threw no error, which a failed command does not.
func ended(call agent.Call, response string) agent.Call {
	call = call.Ended(agent.Succeeded, response)
	if call.Kind != agent.Shell {
		return call
	}
	output, figure := agent.CutLastLine("\n"+strings.TrimSpace(response), "Command exited with code ")
	if code, _ := strconv.Atoi(figure); code != 0 {
		call.Output = strings.TrimSpace(output)
		return call.Exited(code)
	}
	return call
}
