package connect

import (
	"time"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// request reads a call. What it leaves unsaid is taken from the tool's name and arguments.
func request(fields rawjson.Fields, dir string) agent.Call {
	call := agent.PlainCall(fields.Text("id"), fields.Text("tool"), fields.Get("input"), dir)
	call.Reply, call.Background = fields.Text("reply"), fields.Is("background")
	if kind := fields.Text("kind"); kind != "" {
		call.Kind = kindOf(kind)
	}
	if command := fields.Text("command"); command != "" {
		call.Kind, call.Command = agent.Shell, command
	}
	if folder := fields.Text("cwd"); folder != "" {
		call.Dir = agent.OwnFolder(dir, folder)
	}
	if paths := fields.Get("paths"); paths.IsArray() {
		call.Paths = nil
		for _, path := range paths.Array() {
			call.Paths = append(call.Paths, agent.Absolute(dir, path.Str)...)
		}
	}
	// Calls are told from each other by their arguments.
	if call.Input == "" && call.Command != "" {
		call.Input = agent.CommandInput(call.Command)
	} else if call.Input == "" {
		call.Input = fields.Raw("paths")
	}
	return call
}

func kindOf(kind string) agent.CallKind {
	switch kind {
	case "read":
		return agent.Read
	case "edit":
		return agent.Edit
	case "shell":
		return agent.Shell
	case "plan":
		return agent.Plan
	case "question":
		return agent.Question
	case "delegate":
		return agent.Delegate
	default:
		return agent.OtherCall
	}
}

func endedCall(fields rawjson.Fields, dir string) agent.Call {
	call := request(fields, dir).Ended(outcomeOf(fields.Text("outcome")), fields.Text("output"))
	call.Duration = time.Duration(rawjson.Count(fields.Get("duration_ms"))) * time.Millisecond
	if code := fields.Get("exit_code").Int(); code != 0 && (call.Outcome == agent.Succeeded || call.Outcome == agent.Failed) {
		return call.Exited(int(code))
	}
	if todos := fields.Get("todos"); todos.IsArray() && call.Outcome == agent.Succeeded {
		call.Todos, call.ReplacesTodos = agent.TodoList(todos, "text"), true
		call.OnlyLooks = true
	}
	return call
}

func outcomeOf(outcome string) agent.Outcome {
	switch outcome {
	case "failed":
		return agent.Failed
	case "refused":
		return agent.Refused
	case "stopped":
		return agent.Stopped
	default:
		return agent.Succeeded
	}
}
