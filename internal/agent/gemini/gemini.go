// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Adapter implements agent.Adapter.
type Adapter struct{ agent.Defaults }

func (Adapter) Name() string  { return "gemini" }
func (Adapter) Title() string { return "Gemini CLI" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	id := env("GEMINI_SESSION_ID")
	return id, id != "" || env("GEMINI_CLI") == "1"
}

func (Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := agent.CommonEvent(payload)
	event.ProjectDir = env("GEMINI_PROJECT_DIR")
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = agent.Reach{User: true, Model: event.Start != agent.AfterClear} // the client drops it after /clear
		if event.Start == agent.Resumed {
			event.Transcript = "" // it names a stub; later events name the real file
		}
	case "BeforeAgent":
		event.Kind, event.Reach, event.Prompt = agent.Prompt, agent.ReachBoth(), asTyped(payload)
	case "Notification":
		if payload.Text("notification_type") == "ToolPermission" {
			event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{askedCall(rawjson.Split(payload.Get("details")), event.Dir)}
			placeCall(&event)
		}
	case "BeforeTool":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{request("", payload.Text("tool_name"), payload.Get("tool_input"), event.Dir)}
		placeCall(&event)
	case "AfterTool":
		response := rawjson.Split(payload.Get("tool_response"))
		event.Kind, event.Calls = agent.AfterTool, []agent.Call{payloadCall(payload, response, event.Dir)}
		event.Reach = agent.Reach{User: true, Model: !response.Get("error").IsObject()} // of an error, the model gets only the message
		placeCall(&event)
	case "AfterAgent":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, payload.Text("prompt_response")
	case "PreCompress":
		// The automatic one fires before every request, whether or not anything is compressed.
		if payload.Text("trigger") == "manual" {
			event.Kind = agent.BeforeCompact
		}
	case "SessionEnd":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Text("reason") == "clear"
	}
	return event
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string {
	return []string{"gemini", "--prompt-interactive=" + prompt}
}
