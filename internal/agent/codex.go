package agent

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// codex is OpenAI's Codex CLI.
type codex struct{}

func (codex) Name() string  { return "codex" }
func (codex) Title() string { return "Codex CLI" }

// Encode must add no field: Codex drops a reply that has one it does not know.
func (codex) Encode(event Event, reply Reply) []byte { return encodeHookOutput(event, reply) }

func (codex) Caller(env Env) (string, bool) {
	id := cmp.Or(env("CODEX_SESSION_ID"), env("CODEX_THREAD_ID"))
	return id, id != ""
}

func (codex) Decode(object gjson.Result, _ Env) Event {
	payload := split(object)
	event := commonEvent(payload)
	event.Usage.Model = payload.text("model")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = sessionStart(payload.text("source"))
		event.Reach, event.Unannounced = reachBoth(), event.Start == AfterClear
	case "UserPromptSubmit":
		event.Kind, event.Reach, event.Prompt = Prompt, reachBoth(), payload.text("prompt")
	case "PreToolUse":
		// A failed patch fires nothing, so the next attempt is the first chance to speak of it.
		if payload.text("tool_name") == codexPatchTool {
			event.Kind, event.Reach, event.Calls = BeforeTool, reachBoth(), []Call{codexPayloadCall(payload, event.Dir)}
		}
	case "PermissionRequest":
		event.Kind, event.Calls = PermissionAsked, []Call{codexPayloadCall(payload, event.Dir)}
	case "PostToolUse":
		event.Kind, event.Reach, event.Calls = AfterTool, reachBoth(), []Call{codexEndedCall(payload, event)}
	case "Interrupt":
		event.Kind = Interrupt
	case "Stop":
		event.Kind, event.Reach, event.Answer = TurnEnd, Reach{User: true}, payload.text("last_assistant_message")
	case "PreCompact":
		event.Kind = BeforeCompact
	case "SessionEnd":
		event.Kind = SessionEnd
	}
	return event
}

const (
	codexShellTool = "Bash"
	codexPatchTool = "apply_patch"
)

func codexPayloadCall(payload fields, dir string) Call {
	return codexCall(payload.text("tool_use_id"), payload.text("tool_name"), payload.get("tool_input"), dir)
}

// codexCall reads a call from a payload or a transcript, which name the shell
// and its arguments differently. The input of a free-form tool is a string.
func codexCall(id, tool string, input gjson.Result, dir string) Call {
	call := Call{ID: id, Tool: tool, Input: input.Raw, Chars: characters(input)}
	switch tool {
	case codexShellTool, "exec_command", "shell", "shell_command":
		call.Tool, call.Kind = codexShellTool, Shell
		call.Command = cmp.Or(input.Get("cmd").Str, shellScript(input.Get("command")))
		if call.Command != "" {
			call.Input = commandInput(call.Command) // without the justification that an approval adds
		}
	case codexPatchTool:
		patch := input.Str
		if input.IsObject() {
			patch = input.Get("command").Str
		}
		call.Kind, call.Paths, call.Input = Edit, patchPaths(patch, dir), commandInput(patch)
	case "request_user_input":
		call.Kind = Question
	case "spawn_agent":
		call.Kind = Delegate
	}
	return call
}

func codexEndedCall(payload fields, event Event) Call {
	call := codexPayloadCall(payload, event.Dir)
	response := payload.get("tool_response")
	call.Outcome, call.Output = Succeeded, response.String()
	call.Chars += characters(response)
	switch {
	case call.Kind == Shell:
		// The payload of a failed command is that of a successful one.
		if item, found := codexFindItem(event.Transcript, call.ID); found {
			call.Kind, call.Paths, call.Outcome, call.Duration = item.Kind, item.Paths, item.Outcome, item.Duration
			if call.Outcome == Failed {
				call.Output = item.Output
			}
		}
	case call.Kind == Edit && codexExitCode(call.Output) != 0, response.IsObject() && response.Get("isError").Bool():
		call.Outcome = Failed
	case call.Tool == "update_plan":
		call.Todos, call.ReplacesTodos = todoList(payload.get("tool_input").Get("plan"), "step"), true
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

// patchPaths lists the files that a patch in Codex's format names.
func patchPaths(patch, dir string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		switch verb, path, _ := strings.Cut(line[len("*** "):], ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			paths = append(paths, absolute(dir, strings.TrimSpace(path))...)
		}
	}
	return paths
}
