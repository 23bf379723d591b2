package rig

import (
	"encoding/json"
	"strings"
	"time"
)

// summary is what the model answers when asked to compact. That takes no step.
const summary = "The scripted summary."

// PlanFile stands, in a call's arguments, for the file that Claude Code chose
// for the plan in plan mode.
const PlanFile = "@plan-file@"

// delegatedTask is every sub-agent's prompt, by which its requests are known.
const delegatedTask = "Carry out the scripted sub-task."

// Step is one answer of the model. One that calls no tool ends the turn.
type Step struct {
	Text string
	// Call is one tool call, or several joined with Parallel.
	Call Call
	// Tokens is the input size that the answer reports. Zero repeats the last
	// one, or is 10,000 at the start and after compaction.
	Tokens int
	// RateLimited refuses the request with status 429, in place of an answer.
	RateLimited bool
	// Delay holds the answer back.
	Delay time.Duration
	// Before runs once the request has arrived, while the client waits. It is
	// on the server's goroutine.
	Before func()
}

// Call is tool use, spelled for each client so that one script serves them all.
type Call struct{ claude, codex, gemini, copilot, opencode, qwen, pi []toolUse }

type toolUse struct {
	namespace, name string
	// input is a JSON object, or plain text for one of Codex's free-form tools.
	input string
}

type arguments map[string]string

func use(name string, args arguments) []toolUse {
	return []toolUse{{name: name, input: toJSON(args)}}
}

// Shell runs a command.
func Shell(command string) Call {
	return Call{
		claude:   use("Bash", arguments{"command": command}),
		codex:    use("exec_command", arguments{"cmd": command}),
		gemini:   use("run_shell_command", arguments{"command": command}),
		copilot:  use("bash", arguments{"command": command, "description": "Run it"}),
		opencode: use("bash", arguments{"command": command}),
		qwen:     use("run_shell_command", arguments{"command": command}),
		pi:       use("bash", arguments{"command": command}),
	}
}

// ReadFile reads a file. Codex has no tool for that, and uses the shell.
func ReadFile(path string) Call {
	return Call{
		claude:   use("Read", arguments{"file_path": path}),
		codex:    Shell("cat '" + strings.ReplaceAll(path, "'", `'\''`) + "'").codex,
		gemini:   use("read_file", arguments{"file_path": path}),
		copilot:  use("view", arguments{"path": path}),
		opencode: use("read", arguments{"filePath": path}),
		qwen:     use("read_file", arguments{"file_path": path}),
		pi:       use("read", arguments{"path": path}),
	}
}

// WriteFile creates a file.
func WriteFile(path, content string) Call {
	return Call{
		claude:   use("Write", arguments{"file_path": path, "content": content}),
		codex:    patch("*** Add File: " + path + "\n" + prefixLines("+", content)),
		gemini:   use("write_file", arguments{"file_path": path, "content": content}),
		copilot:  use("create", arguments{"path": path, "file_text": content}),
		opencode: use("write", arguments{"filePath": path, "content": content}),
		qwen:     use("write_file", arguments{"file_path": path, "content": content}),
		pi:       use("write", arguments{"path": path, "content": content}),
	}
}

// EditFile replaces whole lines of a file. Claude Code wants it read first.
func EditFile(path, from, to string) Call {
	return Call{
		claude:   use("Edit", arguments{"file_path": path, "old_string": from, "new_string": to}),
		codex:    patch("*** Update File: " + path + "\n@@\n" + prefixLines("-", from) + prefixLines("+", to)),
		gemini:   use("replace", arguments{"file_path": path, "old_string": from, "new_string": to, "instruction": "Edit the file."}),
		copilot:  use("edit", arguments{"path": path, "old_str": from, "new_str": to}),
		opencode: use("edit", arguments{"filePath": path, "oldString": from, "newString": to}),
		qwen:     use("edit", arguments{"file_path": path, "old_string": from, "new_string": to}),
		pi:       []toolUse{{name: "edit", input: `{"path":` + toJSON(path) + `,"edits":[` + toJSON(arguments{"oldText": from, "newText": to}) + `]}`}},
	}
}

// Delegate starts a sub-agent, which plays the session's SubSteps. Codex does
// not wait for it, so keep its main agent busy meanwhile. pi has none.
func Delegate() Call {
	return Call{
		claude:   use("Agent", arguments{"subagent_type": "general-purpose", "description": "Help", "prompt": delegatedTask}),
		codex:    []toolUse{{namespace: "multi_agent_v1", name: "spawn_agent", input: toJSON(arguments{"message": delegatedTask})}},
		gemini:   use("invoke_agent", arguments{"agent_name": "generalist", "prompt": delegatedTask}),
		copilot:  use("task", arguments{"agent_type": "general-purpose", "name": "help", "description": "Help", "prompt": delegatedTask}),
		opencode: use("task", arguments{"subagent_type": "general", "description": "Help", "prompt": delegatedTask}),
		qwen:     []toolUse{{name: "agent", input: `{"subagent_type":"general-purpose","description":"Help","run_in_background":false,"prompt":"` + delegatedTask + `"}`}},
	}
}

// Tool calls any tool by its client's own name for it. The input is a JSON
// object, or plain text for one of Codex's free-form tools.
func Tool(name, input string) Call {
	uses := []toolUse{{name: name, input: input}}
	return Call{claude: uses, codex: uses, gemini: uses, copilot: uses, opencode: uses, qwen: uses, pi: uses}
}

// Parallel makes several calls in one answer.
func Parallel(calls ...Call) Call {
	var all Call
	for _, call := range calls {
		all.claude = append(all.claude, call.claude...)
		all.codex = append(all.codex, call.codex...)
		all.gemini = append(all.gemini, call.gemini...)
		all.copilot = append(all.copilot, call.copilot...)
		all.opencode = append(all.opencode, call.opencode...)
		all.qwen = append(all.qwen, call.qwen...)
		all.pi = append(all.pi, call.pi...)
	}
	return all
}

func patch(body string) []toolUse {
	return []toolUse{{name: "apply_patch", input: "*** Begin Patch\n" + body + "*** End Patch\n"}}
}

func prefixLines(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return b.String()
}

// toJSON fails only on a mistake in a script, such as malformed input to Tool.
func toJSON[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
