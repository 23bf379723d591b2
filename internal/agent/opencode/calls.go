package opencode

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	case "invalid", "plan_enter":
		call.OnlyLooks = true
	case "plan_exit":
		call.Kind = agent.Plan
	case "question":
		call.Kind, call.Answers = agent.Question, answersIn(call.Output, arguments.Get("questions").Array())
	case "todowrite":
		if call.Outcome == agent.Succeeded {
			call.Todos, call.ReplacesTodos = agent.TodoList(arguments.Get("todos"), "content"), true
		}
	}
	return judged(call)
}

// answersIn reads `"question"="answer", "question"="answer". `, in which no quote is escaped.
func answersIn(output string, questions []gjson.Result) (answers []agent.Answer) {
	rest, _, _ := strings.Cut(output, `". You can now continue`)
	for _, item := range slices.Backward(questions) {
		question := item.Get("question").Str
		before, words, found := strings.Cut(rest, `"`+question+`"="`)
		if found && words != "Unanswered" {
			answers = slices.Insert(answers, 0, agent.Answer{Question: question, Answer: words})
		}
		rest = strings.TrimSuffix(before, `", `)
	}
	return answers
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
