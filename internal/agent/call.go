package agent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// payloadCall reads the call in a payload that has Claude Code's keys.
func payloadCall(payload fields, dir string) Call {
	return plainCall(payload.text("tool_use_id"), payload.text("tool_name"), payload.get("tool_input"), dir)
}

// plainCall knows the tools of the clients that run Claude Code's entries, which
// use its names or their own, in either case.
func plainCall(id, tool string, input gjson.Result, dir string) Call {
	call, arguments := Call{ID: id, Tool: tool, Input: input.Raw, Chars: characters(input)}, split(input)
	paths := absolute(dir, cmp.Or(arguments.text("file_path"), arguments.text("path")))
	switch strings.ToLower(strings.ReplaceAll(tool, "_", "")) {
	case "read", "view":
		call.Kind, call.Paths = Read, paths
	case "write", "create", "edit", "multiedit", "strreplace", "applypatch", "delete":
		call.Kind, call.Paths = Edit, paths
	case "bash", "powershell", "shell":
		call.Kind, call.Command = Shell, arguments.text("command")
	case "exitplanmode":
		call.Kind = Plan
	case "askuser", "askuserquestion":
		call.Kind = Question
	case "agent", "task":
		call.Kind = Delegate
	}
	return call
}

// ended gives a call its result.
func (c Call) ended(outcome Outcome, output string) Call {
	c.Outcome, c.Output = outcome, output
	c.Chars += runes(output)
	return c
}

// exited fails a command, with its text in one form for every client.
func (c Call) exited(code int) Call {
	c.Outcome, c.Output = Failed, strings.TrimSpace("Exit code "+strconv.Itoa(code)+"\n"+c.Output)
	return c
}

func commandInput(command string) string { return `{"command":` + quote(command) + `}` }

// contentText reads a result that is a string or a list of parts. Images are
// stored as base64, which says nothing of their cost, and are left out.
func contentText(content gjson.Result) string {
	switch {
	case content.IsArray():
		var joined strings.Builder
		for _, part := range content.Array() {
			joined.WriteString(cmp.Or(part.Str, part.Get("text").Str))
		}
		return joined.String()
	case content.IsObject():
		return content.Get("text").Str
	default:
		return content.Str
	}
}

// todoList reads a whole to-do list whose items hold their text under key.
func todoList(items gjson.Result, key string) (todos []Todo) {
	for _, item := range items.Array() {
		todos = append(todos, Todo{Text: item.Get(key).Str, Status: todoStatus(item.Get("status").Str)})
	}
	return todos
}

func todoStatus(status string) TodoStatus {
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
