package opencode

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// described completes a call that has only its tool, arguments and result.
func described(call agent.Call, dir string) agent.Call {
	arguments, _ := rawjson.Object(call.Input)
	switch call.Tool {
	case "read", "write", "edit", "multiedit":
		call.Paths = agent.Absolute(dir, arguments.Text("filePath"))
	case "apply_patch":
		call.Paths = agent.PatchPaths(arguments.Text("patchText"), dir)
	case "plan_exit":
		call.Kind = agent.Plan
	case "question":
		call.Kind = agent.Question
	case "todowrite":
		if call.Outcome == agent.Succeeded {
			call.Todos, call.ReplacesTodos = agent.TodoList(arguments.Get("todos"), "content"), true
		}
	}
	return judged(call)
}

// judged corrects the outcomes that only the result's words tell.
func judged(call agent.Call) agent.Call {
	switch {
	case call.Outcome == agent.Pending:
	case call.Tool == "invalid": // stands in for a tool that does not exist
		call.Outcome = agent.Failed
	case call.Kind == agent.Shell && strings.Contains(call.Output, "metadata>\nUser aborted the command"):
		call.Outcome = agent.Stopped
	case call.Kind == agent.Shell && strings.Contains(call.Output, "tool terminated command after exceeding timeout"):
		call.Outcome = agent.Failed
	case call.Outcome != agent.Failed:
	case text.HasAnyPrefix(call.Output, "The user rejected permission", "The user dismissed this question"):
		call.Outcome, call.ByPerson = agent.Refused, true
		_, call.Reason, call.Reasoned = strings.Cut(call.Output, "with the following feedback: ")
	case strings.HasPrefix(call.Output, "The user has specified a rule"):
		call.Outcome = agent.Refused
	case call.Output == "Tool execution aborted":
		call.Outcome = agent.Stopped
	}
	return call
}
