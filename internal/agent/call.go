package agent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent/rawjson"
)

// PayloadCall reads the call in a payload that has Claude Code's keys.
func PayloadCall(payload rawjson.Fields, dir string) Call {
	return PlainCall(payload.Text("tool_use_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

// PlainCall knows the tools of the clients that run Claude Code's entries, which
// use its names or their own, in either case.
func PlainCall(id, tool string, input gjson.Result, dir string) Call {
	call, arguments := Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}, rawjson.Split(input)
	paths := Absolute(dir, cmp.Or(arguments.Text("file_path"), arguments.Text("path")))
	switch strings.ToLower(strings.ReplaceAll(tool, "_", "")) {
	case "read", "view":
		call.Kind, call.Paths = Read, paths
	case "write", "create", "edit", "multiedit", "strreplace", "applypatch", "delete":
		call.Kind, call.Paths = Edit, paths
	case "bash", "powershell", "shell":
		call.Kind, call.Command = Shell, arguments.Text("command")
		call.Dir = OwnFolder(dir, arguments.First("workdir", "working_directory", "cwd").Str)
	case "exitplanmode":
		call.Kind = Plan
	case "askuser", "askuserquestion":
		call.Kind = Question
	case "agent", "task":
		call.Kind = Delegate
	case "grep", "rg", "glob", "ls", "list", "find", "lsp", "readlints", "semanticsearch", "codesearch", "webfetch", "websearch",
		"skill", "todoread", "todowrite", "updatetodo", "reportintent", "readbash", "listbash", "readpowershell", "listpowershell", "readagent", "listagents":
		call.OnlyLooks = true
	}
	return call
}

// Ended gives a call its result.
func (c Call) Ended(outcome Outcome, output string) Call {
	c.Outcome, c.Output = outcome, output
	c.Chars += rawjson.Runes(output)
	return c
}

const exitLabel = "Exit code "

// Exited fails a command, with its text in one form for every client.
func (c Call) Exited(code int) Call {
	c.Outcome, c.Output = Failed, strings.TrimSpace(exitLabel+strconv.Itoa(code)+"\n"+c.Output)
	return c
}

// CommandInput is the arguments of a call that has only a command.
func CommandInput(command string) string { return `{"command":` + rawjson.Quote(command) + `}` }

// ContentText reads a result that is a string or a list of parts. Images are
// stored as base64, which says nothing of their cost, and are left out.
func ContentText(content gjson.Result) string {
	switch {
	case content.IsArray():
		var joined strings.Builder
		for _, part := range rawjson.Items(content) {
			text := cmp.Or(part.Str, rawjson.Split(part).Text("text"))
			if joined.Len() > 0 && text != "" {
				joined.WriteByte('\n')
			}
			joined.WriteString(text)
		}
		return joined.String()
	case content.IsObject():
		return content.Get("text").Str
	default:
		return content.Str
	}
}

// TodoList reads a whole to-do list whose items hold their text under key.
func TodoList(list gjson.Result, key string) (todos []Todo) {
	for _, item := range list.Array() {
		todos = append(todos, Todo{Text: item.Get(key).Str, Status: TodoStatusOf(item.Get("status").Str)})
	}
	return todos
}

// TodoStatusOf reads the words that clients have for an item's state.
func TodoStatusOf(status string) TodoStatus {
	switch status {
	case "":
		return ""
	case "in_progress":
		return TodoStarted
	case "completed", "cancelled", "deleted":
		return TodoClosed
	default:
		return TodoOpen
	}
}
