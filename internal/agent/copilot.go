package agent

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// copilot is the GitHub Copilot CLI. An entry under a camelCase event name gets
// camelCase keys, and one under Claude Code's name gets snake_case keys.
type copilot struct{}

func (copilot) Name() string  { return "copilot" }
func (copilot) Title() string { return "Copilot CLI" }

func (copilot) Caller(env Env) (string, bool) {
	id := env("COPILOT_AGENT_SESSION_ID")
	return id, id != "" || env("COPILOT_CLI") == "1"
}

func (copilot) sent(payload fields, env Env) bool {
	return payload.get("sessionId").Exists() || payload.get("tool_result").Exists() ||
		(payload.get("timestamp").Exists() && env("COPILOT_CLI") == "1")
}

// Encode gives the user's part as a progress line, which the client shows and
// takes out before it parses the rest.
func (copilot) Encode(event Event, reply Reply) []byte {
	var output []byte
	if reply = reply.within(event.Reach); reply.User != "" {
		output = append(output, `{"type":"progress","message":`+quote(reply.User)+"}\n"...)
	}
	if reply.Model != "" {
		output = append(output, `{"additionalContext":`+quote(reply.Model)+"}\n"...)
	}
	return output
}

func (copilot) Decode(object gjson.Result, env Env) Event {
	payload := split(object)
	parent := payload.first("parentAgentId", "parent_agent_id").Str
	event := Event{
		Name:       cmp.Or(payload.first("hook_event_name", "hookName").Str, copilotEventName(payload)),
		SessionID:  cmp.Or(parent, payload.first("sessionId", "session_id").Str), // a sub-agent has an id of its own
		SubAgent:   parent != "",
		Dir:        payload.text("cwd"),
		ProjectDir: env("COPILOT_PROJECT_DIR"),
		Usage:      Usage{ClientVersion: env("COPILOT_CLI_BINARY_VERSION")},
	}
	// Most payloads do not name the transcript.
	if home := copilotHome(env); home != "" && filepath.IsLocal(event.SessionID) {
		event.Transcript = filepath.Join(home, "session-state", event.SessionID, "events.jsonl")
	}
	switch strings.ToLower(event.Name) {
	case "sessionstart":
		event.Kind, event.Start = sessionStart(payload.text("source"))
		event.Reach = reachBoth()
	case "userpromptsubmit", "userpromptsubmitted":
		event.Kind, event.Prompt = Prompt, payload.text("prompt")
		event.Reach = Reach{User: true, Model: event.Name == "UserPromptSubmit"} // documented as dropped under the other name
	case "notification":
		// permissionRequest also fires for calls that a rule then allows.
		if payload.text("notification_type") == "permission_prompt" {
			event.Kind, event.Calls = PermissionAsked, []Call{copilotAskedCall(payload.text("message"), event.Dir)}
		}
	case "posttooluse", "posttoolusefailure":
		event.Kind, event.Reach, event.Calls = AfterTool, reachBoth(), []Call{copilotEndedCall(payload, event.Dir)}
	case "stop", "agentstop":
		event.Kind, event.Reach = TurnEnd, Reach{User: true}
	case "precompact":
		event.Kind = BeforeCompact
	case "sessionend":
		event.Kind = SessionEnd
	}
	return event
}

// copilotEventName tells a camelCase payload by its keys, as it has no name.
func copilotEventName(payload fields) string {
	if payload.text("sessionId") == "" {
		return ""
	}
	for _, sign := range [...]struct{ key, name string }{
		{"toolResult", "postToolUse"}, {"errorContext", "errorOccurred"}, {"error", "postToolUseFailure"}, {"toolName", "preToolUse"},
		{"transformedPrompt", "userPromptTransformed"}, {"prompt", "userPromptSubmitted"}, {"response", "subagentStop"},
		{"stopReason", "agentStop"}, {"trigger", "preCompact"}, {"source", "sessionStart"}, {"reason", "sessionEnd"},
	} {
		if payload.get(sign.key).Exists() {
			return sign.name
		}
	}
	return "unnamed"
}

func copilotCall(id, tool string, input gjson.Result, dir string) Call {
	if IsWhole(input.Str) { // older clients send the arguments as a string
		input = gjson.Parse(input.Str)
	}
	call := plainCall(id, tool, input, dir)
	if patch := cmp.Or(input.Str, input.Get("input").Str); call.Kind == Edit && call.Paths == nil {
		call.Paths = patchPaths(patch, dir)
	}
	return call
}

func copilotAskedCall(message, dir string) Call {
	if command, found := strings.CutPrefix(message, "Run command: "); found {
		return Call{Tool: "bash", Kind: Shell, Command: command, Input: commandInput(command)}
	}
	if path, found := strings.CutPrefix(message, "Edit file: "); found {
		return Call{Tool: "edit", Kind: Edit, Paths: absolute(dir, path)}
	}
	return Call{}
}

func copilotEndedCall(payload fields, dir string) Call {
	call := copilotCall("", payload.first("toolName", "tool_name").Str, payload.first("toolArgs", "tool_input"), dir)
	if failure := payload.get("error"); failure.Exists() {
		return call.ended(Failed, failure.String())
	}
	result := split(payload.first("toolResult", "tool_result"))
	call = call.ended(Succeeded, result.first("textResultForLlm", "text_result_for_llm").Str)
	switch result.first("resultType", "result_type").Str {
	case "failure":
		call.Outcome = Failed
	case "denied", "rejected":
		call.Outcome = Refused
	}
	if call.Kind != Shell {
		return call
	}
	// A failed command is a successful call that ends "<shellId: 0 completed with exit code 3>".
	output, status := cutLastLine("\n"+call.Output, "<")
	if _, figure, found := strings.Cut(status, "with exit code "); found {
		call.Output = strings.TrimPrefix(output, "\n")
		if code, _ := strconv.Atoi(strings.TrimSuffix(figure, ">")); code != 0 {
			return call.exited(code)
		}
	}
	return call
}

func copilotHome(env Env) string { return cmp.Or(env("COPILOT_HOME"), inHome(env, ".copilot")) }
