package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// toolCall is one call of Claude Code's, as its payloads spell it.
type toolCall struct {
	tool, input string
	// response is what PostToolUse gets, and text what the model and PostToolBatch do.
	response, text string
	// run has the tool's effect on the disk.
	run func()
}

// callCases time all that the client waits for around one call: each installed entry that fires, with its shell.
func callCases(l *lab) []*benchCase {
	around := func(name string, call func(s *playedSession) toolCall) *benchCase {
		s := l.busySession(strings.ReplaceAll(name, " ", "-"))
		return &benchCase{name: name, prepare: func() process { return s.through(call(s)) }}
	}
	return []*benchCase{
		around("a read", readCall),
		around("an edit", editCall),
		around("a command that only looks", lookingCall),
		around("a command that writes", func(s *playedSession) toolCall {
			return shellCall("gofmt -w "+sourceFile(s.calls%20), s.change(s.calls%20))
		}),
	}
}

func readCall(s *playedSession) toolCall {
	number := s.calls % trackedFiles
	return toolCall{
		tool: "Read", input: fmt.Sprintf(`{"file_path":%q}`, s.lab.path(s.repository+"/"+sourceFile(number))),
		response: fmt.Sprintf(`{"file":{"content":%q}}`, sourceText(number)), text: sourceText(number),
	}
}

func lookingCall(s *playedSession) toolCall {
	return shellCall(fmt.Sprintf("ls src/p%03d", s.calls%50), nil)
}

func editCall(s *playedSession) toolCall {
	number := s.calls % 20
	return toolCall{
		tool:     "Edit",
		input:    fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b%d"}`, s.lab.path(s.repository+"/"+sourceFile(number)), s.calls),
		response: fmt.Sprintf(`{"originalFile":%q}`, sourceText(number)), text: "The file has been updated.", run: s.change(number),
	}
}

func shellCall(command string, run func()) toolCall {
	return toolCall{tool: "Bash", input: fmt.Sprintf(`{"command":%q}`, command), response: `{"stdout":"done","stderr":""}`, text: "done", run: run}
}

func (s *playedSession) change(number int) func() {
	return func() {
		s.lab.write(s.repository+"/"+sourceFile(number), sourceText(number)+fmt.Sprintf("var edit = %d\n", s.calls))
	}
}

// through returns the entries that fire for a call, as one run.
func (s *playedSession) through(call toolCall) process {
	s.appendRows(s.exchange(600))
	fields := fmt.Sprintf(`"tool_name":%q,"tool_input":%s,"tool_use_id":"toolu_%d"`, call.tool, call.input, s.calls)
	before := s.fired("PreToolUse", call.tool, fields)
	after := slices.Concat(
		s.fired("PostToolUse", call.tool, fields+`,"duration_ms":12,"tool_response":`+call.response),
		s.fired("PostToolBatch", call.tool, fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q}]`, fields, call.text)),
	)
	after[0].before = call.run
	all := slices.Concat(before, after)
	all[0].then = all[1:]
	return all[0]
}

func (s *playedSession) fired(event, tool, fields string) []process {
	settings := must(os.ReadFile(s.lab.path(s.repository + "/.claude/settings.local.json")))
	var runs []process
	for _, group := range gjson.GetBytes(settings, "hooks."+event).Array() {
		if regexp.MustCompile(group.Get("matcher").Str).MatchString(tool) {
			run := s.event(event, fields)
			run.args = entryArgs(group.Get("hooks.0"))
			runs = append(runs, run)
		}
	}
	return runs
}

// entryArgs starts an entry as Claude Code does: in a shell, unless it lists its arguments.
func entryArgs(entry gjson.Result) []string {
	command := entry.Get("command").Str
	if !entry.Get("args").Exists() {
		return []string{"/bin/sh", "-c", command}
	}
	args := []string{command}
	for _, arg := range entry.Get("args").Array() {
		args = append(args, arg.Str)
	}
	return args
}
