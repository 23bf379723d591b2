// Package copilot is the adapter for the GitHub Copilot CLI. An entry under a camelCase event name gets
// camelCase keys, and one under Claude Code's name gets snake_case keys.
package copilot

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "copilot" }
func (Adapter) Title() string { return "Copilot CLI" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("COPILOT_AGENT_SESSION_ID")
	return id, id != "" || env("COPILOT_CLI") == "1"
}

func (Adapter) Sent(payload rawjson.Fields, env agent.Env) bool {
	return payload.Get("sessionId").Exists() || payload.Get("tool_result").Exists() ||
		(payload.Get("timestamp").Exists() && env("COPILOT_CLI") == "1")
}

// Encode gives the user's part as a progress line, which the client shows and
// takes out before it parses the rest.
func (Adapter) Encode(_ agent.Event, reply agent.Reply) []byte {
	var output []byte
	if reply.User != "" {
		output = append(output, `{"type":"progress","message":`+rawjson.Quote(reply.User)+"}\n"...)
	}
	if reply.Model != "" {
		output = append(output, `{"additionalContext":`+rawjson.Quote(reply.Model)+"}\n"...)
	}
	return output
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	parent := payload.First("parentAgentId", "parent_agent_id").Str
	event := agent.Event{
		Stamp:      payload.Raw("timestamp"),
		Entry:      agent.OwnEntry,
		Name:       cmp.Or(payload.First("hook_event_name", "hookName").Str, eventName(payload)),
		SessionID:  cmp.Or(parent, payload.First("sessionId", "session_id").Str), // a sub-agent has an id of its own
		SubAgent:   parent != "",
		Dir:        payload.Text("cwd"),
		ProjectDir: env("COPILOT_PROJECT_DIR"),
		Usage:      agent.Usage{ClientVersion: env("COPILOT_CLI_BINARY_VERSION")},
	}
	// Most payloads do not name the transcript.
	home := configDir(env)
	if home != "" && filepath.IsLocal(event.SessionID) {
		event.Transcript = filepath.Join(home, "session-state", event.SessionID, "events.jsonl")
	}
	switch strings.ToLower(event.Name) {
	case "sessionstart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = agent.ReachBoth()
	case "userpromptsubmit", "userpromptsubmitted":
		event.Kind, event.Prompt = agent.Prompt, asTyped(payload.Text("prompt"))
		event.Reach = agent.Reach{User: true, Model: event.Name == "UserPromptSubmit"} // documented as dropped under the other name
	case "notification":
		// permissionRequest also fires for calls that a rule then allows.
		if payload.Text("notification_type") == "permission_prompt" {
			event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{askedCall(payload.Text("message"), event.Dir)}
		}
	case "pretooluse":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{payloadRequest(payload, event.Dir)}
	case "posttooluse", "posttoolusefailure":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, agent.ReachBoth(), []agent.Call{payloadCall(payload, event.Dir)}
	case "stop", "agentstop":
		event.Kind, event.Reach = agent.TurnEnd, agent.Reach{User: true}
	case "precompact":
		event.Kind, event.Automatic = agent.BeforeCompact, payload.Text("trigger") == "auto"
	case "sessionend":
		event.Kind = agent.SessionEnd
	}
	return event
}

// eventName tells a camelCase payload by its keys, as it has no name.
func eventName(payload rawjson.Fields) string {
	if payload.Text("sessionId") == "" {
		return ""
	}
	for _, sign := range [...]struct{ key, name string }{
		{"toolResult", "postToolUse"}, {"errorContext", "errorOccurred"}, {"error", "postToolUseFailure"}, {"toolName", "preToolUse"},
		{"transformedPrompt", "userPromptTransformed"}, {"prompt", "userPromptSubmitted"}, {"response", "subagentStop"},
		{"stopReason", "agentStop"}, {"trigger", "preCompact"}, {"source", "sessionStart"}, {"reason", "sessionEnd"},
	} {
		if payload.Get(sign.key).Exists() {
			return sign.name
		}
	}
	return "unnamed"
}

func request(id, tool string, input gjson.Result, dir string) agent.Call {
	if rawjson.IsWhole(input.Str) { // older clients send the arguments as a string
		input = gjson.Parse(input.Str)
	}
	call := agent.PlainCall(id, tool, input, dir)
	patch := cmp.Or(input.Str, input.Get("input").Str)
	if call.Kind == agent.Edit && call.Paths == nil {
		call.Paths = agent.PatchPaths(patch, dir)
	}
	return call
}

func payloadRequest(payload rawjson.Fields, dir string) agent.Call {
	return request("", payload.First("toolName", "tool_name").Str, payload.First("toolArgs", "tool_input"), dir)
}

func askedCall(message, dir string) agent.Call {
	if command, found := strings.CutPrefix(message, "Run command: "); found {
		return agent.Call{Tool: "bash", Kind: agent.Shell, Command: command, Input: agent.CommandInput(command)}
	}
	if path, found := strings.CutPrefix(message, "Edit file: "); found {
		return agent.Call{Tool: "edit", Kind: agent.Edit, Paths: agent.Absolute(dir, path)}
	}
	return agent.Call{}
}

func payloadCall(payload rawjson.Fields, dir string) agent.Call {
	call := payloadRequest(payload, dir)
	call.Reply = agent.LatestReply
	failure := payload.Get("error")
	if failure.Exists() {
		return call.Ended(agent.Failed, failure.String())
	}
	response := rawjson.Split(payload.First("toolResult", "tool_result"))
	result := succeeded("", response.First("textResultForLlm", "text_result_for_llm").Str)
	switch response.First("resultType", "result_type").Str {
	case "failure":
		result.Outcome = agent.Failed
	case "denied", "rejected":
		result.Outcome = agent.Refused
	}
	if call.Kind == agent.Shell {
		result = finishShell(result)
	}
	return call.EndedBy(result)
}

// succeeded is a call's result, with the person's answer if it reads as one.
func succeeded(id, output string) agent.Call {
	result := agent.Call{ID: id}.Ended(agent.Succeeded, output)
	for _, opening := range [...]string{"User selected:", "User responded:"} {
		if words, found := strings.CutPrefix(output, opening); found {
			result.Answers = []agent.Answer{{Answer: strings.TrimSpace(words)}}
		}
	}
	return result
}

// finishShell finds a failed command in a successful call that ends "<shellId: 0 completed with exit code 3>".
func finishShell(call agent.Call) agent.Call {
	output, status := agent.CutLastLine("\n"+call.Output, "<")
	_, figure, found := strings.Cut(status, "with exit code ")
	if found {
		call.Output = strings.TrimPrefix(output, "\n")
		code, _ := strconv.Atoi(strings.TrimSuffix(figure, ">"))
		if code != 0 {
			return call.Exited(code)
		}
	}
	return call
}

func configDir(env agent.Env) string {
	return cmp.Or(env("COPILOT_HOME"), agent.InHome(env, ".copilot"))
}

// asTyped gives the command in place of the skill that the client has put in.
func asTyped(prompt string) string {
	rest, isSkill := strings.CutPrefix(prompt, `The user explicitly invoked the "`)
	command, skill, found := strings.Cut(rest, `" skill.`)
	if !isSkill || !found {
		return prompt
	}
	_, arguments, _ := strings.Cut(skill, "\nARGUMENTS: ")
	arguments, _, _ = strings.Cut(arguments, "\n</skill-context>")
	return strings.TrimSpace(command + " " + arguments)
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string {
	return []string{"copilot", "--interactive=" + prompt}
}

// Fits counts bytes: the limit is 10 KB.
func (Adapter) Fits(context string) bool { return len(context) <= agent.MaxContext }
