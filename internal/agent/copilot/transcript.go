package copilot

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// compactPercent is the share of its window at which the client starts
// to compact, in the background.
const compactPercent = 80

// Window ignores the model's own size, which the client often caps.
func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	window := agent.NominalWindow(agent.Usage{Window: seen.Window})
	window.CompactAt = window.Size * compactPercent / 100
	return window
}

// families are the first words of the known types.
const families = " abort assistant hook permission session skill subagent system tool user "

// Read reads one line of a session's events.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	data := entry.In("data")
	family, _, _ := strings.Cut(entry.Text("type"), ".")
	if data == nil || !strings.Contains(families, " "+family+" ") {
		return agent.Row{}
	}
	row := agent.Row{Known: true}
	row.Time, row.SubAgent = entry.Time("timestamp"), entry.Text("agentId") != ""
	id := data.Text("toolCallId")
	switch entry.Text("type") {
	case "session.start":
		row.Kind, row.SessionID, row.Dir = agent.SessionStart, data.Text("sessionId"), data.In("context").Text("cwd")
		row.Usage.ClientVersion = data.Text("copilotVersion")
	case "session.compaction_complete":
		if data.Is("success") {
			row.Kind, row.Manual, row.Automatic = agent.Compacted, data.Text("trigger") == "manual", data.Text("trigger") == "threshold"
		}
	case "session.usage_record":
		row.Usage = conversationUsage(data.In("usage"))
	case "session.error":
		row.Kind, row.Cutoff, row.Answer = agent.TurnEnd, agent.Errored, data.Text("message")
		if agent.IsRateLimit(data.Text("errorType") + " " + row.Answer) {
			row.Cutoff = agent.RateLimited
		}
	case "user.message":
		row.Kind, row.Prompt, row.Machine = agent.Prompt, data.Text("content"), isClientsOwn(data)
		row.ID = entry.Text("id")
		row.Place = agent.Digest(row.ID)
	case "session.snapshot_rewind":
		first := agent.Digest(data.Text("upToEventId"))
		row.Rewinds = func(place uint32) bool { return place == first }
	case "session.shutdown":
		row.Usage = agent.Usage{Tokens: rawjson.Count(data.Get("currentTokens")), Model: data.Text("currentModel")}
		row.OwnCount = true
	case "assistant.message":
		row.Says(data.Text("content"))
	case "abort":
		row.Kind = agent.Interrupt
	case "tool.execution_start":
		// Turns are numbered anew after each prompt, which also ends a reply.
		row.Reply, row.Parts = data.Text("turnId"), []agent.Part{{Call: request(id, data.Text("toolName"), data.Get("arguments"), "")}}
	case "tool.execution_complete":
		row.Parts = recordedResult(id, data)
	case "permission.completed":
		row.Parts = recordedRefusal(id, data)
	}
	return row
}

// isClientsOwn recognises a prompt that no person typed. Older versions do not mark
// autopilot's nudge, but its words are only in the copy for the model.
func isClientsOwn(message rawjson.Fields) bool {
	if source := message.Text("source"); source != "" && source != "user" {
		return true
	}
	isBlank := message.Text("content") == "" && rawjson.Items(message.Get("attachments")) == nil
	return isBlank || message.Is("isAutopilotContinuation")
}

func conversationUsage(usage rawjson.Fields) agent.Usage {
	if !strings.HasPrefix(usage.Text("interactionType"), "conversation-") || !strings.HasSuffix(usage.Text("interactionType"), "agent") {
		return agent.Usage{} // a summary or a title
	}
	// Cached tokens are inside inputTokens.
	return agent.Usage{Tokens: rawjson.Count(usage.Get("inputTokens")), Window: rawjson.Count(usage.Get("maxPromptTokens")), Model: usage.Text("model")}
}

func recordedResult(id string, data rawjson.Fields) []agent.Part {
	failure := data.In("error")
	code := failure.Text("code")
	if code == "denied" || code == "rejected" {
		return nil // the answer's own row has ended it
	}
	output, _, _ := strings.Cut(data.In("result").Text("content")+failure.Text("message"), "\n\nTool \"") // what hooks added
	call := succeeded(id, output)
	if !data.Is("success") {
		call.Outcome = agent.Failed
	} else if data.Raw("shellExecution") != "" {
		call = finishShell(call)
	}
	return []agent.Part{{Role: agent.Result, Call: call}}
}

func recordedRefusal(id string, data rawjson.Fields) []agent.Part {
	answer := data.In("result")
	kind := answer.Text("kind")
	if strings.HasPrefix(kind, "approved") {
		return nil
	}
	call := agent.Call{ID: id, Outcome: agent.Refused, Reason: answer.Text("feedback"), Reasoned: answer.Text("feedback") != ""}
	call.ByPerson = kind == "cancelled" || data.Text("decisionSource") == "human_response"
	return []agent.Part{{Role: agent.Result, Call: call, Unhooked: true}}
}

// Transcripts takes in the first versions' files, which have no folder of their own.
func (Adapter) Transcripts(env agent.Env) []string {
	return agent.FilesIn(configDir(env), "session-state/*/events.jsonl", "session-state/*.jsonl")
}
