// Package codex is the adapter for OpenAI's Codex CLI.
package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "codex" }
func (Adapter) Title() string { return "Codex CLI" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := cmp.Or(env("CODEX_SESSION_ID"), env("CODEX_THREAD_ID"))
	return id, id != ""
}

func (Adapter) Decode(payload rawjson.Fields, _ agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.Usage.Model = payload.Text("model")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach, event.Unannounced = agent.ReachBoth(), event.Start == agent.AfterClear
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), payload.Text("prompt")
	case "PreToolUse":
		// A failed patch fires nothing, so the next attempt is the first chance to speak of it.
		if payload.Text("tool_name") == patchTool {
			event.Kind, event.Reach, event.Calls = agent.BeforeTool, agent.ReachBoth(), []agent.Call{codexPayloadCall(payload, event.Dir)}
		}
	case "PermissionRequest":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{codexPayloadCall(payload, event.Dir)}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.ReachBoth(), []agent.Call{codexEndedCall(payload, event)}
	case "Interrupt":
		event.Kind = agent.Interrupt
	case "Stop":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("last_assistant_message")
	case "PreCompact":
		event.Kind = agent.BeforeCompact
	case "SessionEnd":
		event.Kind = agent.SessionEnd
	}
	return event
}

const (
	codexShellTool = "Bash"
	patchTool      = "apply_patch"
)

func codexPayloadCall(payload rawjson.Fields, dir string) agent.Call {
	return codexCall(payload.Text("tool_use_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

// codexCall reads a call from a payload or a transcript, which name the shell
// and its arguments differently. The input of a free-form tool is a string.
func codexCall(id, tool string, input gjson.Result, dir string) agent.Call {
	call := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input)}
	switch tool {
	case codexShellTool, "exec_command", "shell", "shell_command":
		call.Tool, call.Kind = codexShellTool, agent.Shell
		call.Command = cmp.Or(input.Get("cmd").Str, shellScript(input.Get("command")))
		if call.Command != "" {
			call.Input = agent.CommandInput(call.Command) // without the justification that an approval adds
		}
	case patchTool:
		patch := input.Str
		if input.IsObject() {
			patch = input.Get("command").Str
		}
		call.Kind, call.Paths, call.Input = agent.Edit, agent.PatchPaths(patch, dir), agent.CommandInput(patch)
	case "request_user_input":
		call.Kind = agent.Question
	case "spawn_agent":
		call.Kind = agent.Delegate
	}
	return call
}

func codexEndedCall(payload rawjson.Fields, event agent.Event) agent.Call {
	call := codexPayloadCall(payload, event.Dir)
	response := payload.Get("tool_response")
	call.Outcome, call.Output = agent.Succeeded, response.String()
	call.Chars += rawjson.Characters(response)
	switch {
	case call.Kind == agent.Shell:
		// The payload of a failed command is that of a successful one.
		if item, found := codexFindItem(event.Transcript, call.ID); found {
			call.Kind, call.Paths, call.Outcome, call.Duration = item.Kind, item.Paths, item.Outcome, item.Duration
			if call.Outcome == agent.Failed {
				call.Output = item.Output
			}
		}
	case call.Kind == agent.Edit && codexExitCode(call.Output) != 0, response.IsObject() && response.Get("isError").Bool():
		call.Outcome = agent.Failed
	case call.Tool == "update_plan":
		call.Todos, call.ReplacesTodos = agent.TodoList(payload.Get("tool_input").Get("plan"), "step"), true
	}
	return call
}

// shellScript reads a command given as a string, or as a shell and its arguments.
func shellScript(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	if last := len(words) - 1; last >= 2 {
		if flag := words[last-1]; flag == "-lc" || flag == "-c" || flag == "-Command" {
			return words[last]
		}
	}
	return strings.Join(words, " ")
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"codex", "--", prompt} }

// Fits counts bytes: the limit is 2,500 tokens, and Codex takes four bytes for one.
func (Adapter) Fits(context string) bool { return len(context) <= agent.MaxContext }
