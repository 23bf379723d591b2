package copilot

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// copilotCompactPercent is the share of its window at which the client starts
// to compact, in the background.
const copilotCompactPercent = 80

// Window ignores the model's own size, which the client often caps.
func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	window := agent.NominalWindow(agent.Usage{Window: seen.Window})
	window.CompactAt = window.Size * copilotCompactPercent / 100
	return window
}

func (Adapter) Row(line string) agent.Row {
	if !agent.MentionsAny(agent.TypeArea(line, `{"type":`), `session.usage_record"`, `session.compaction_complete"`, `session.start"`) || !rawjson.IsWhole(line) {
		return agent.Row{}
	}
	entry := rawjson.Split(gjson.Parse(line))
	row, data := agent.Row{Time: entry.Time("timestamp"), SubAgent: entry.Text("agentId") != ""}, rawjson.Split(entry.Get("data"))
	switch entry.Text("type") {
	case "session.start":
		row.SessionID, row.ClientVersion = data.Text("sessionId"), data.Text("copilotVersion")
	case "session.compaction_complete":
		row.Compaction = data.Get("success").Bool()
	case "session.usage_record":
		usage := rawjson.Split(data.Get("usage"))
		if purpose := usage.Text("interactionType"); purpose != "conversation-agent" && purpose != "conversation-subagent" {
			return agent.Row{} // a summary or a title
		}
		// Cached tokens are inside inputTokens.
		row.Usage = agent.Usage{Tokens: rawjson.Count(usage.Get("inputTokens")), Window: rawjson.Count(usage.Get("maxPromptTokens")), Model: usage.Text("model")}
	default:
		return agent.Row{}
	}
	return row
}

func (Adapter) Calls(line string) []agent.Call {
	if !agent.MentionsAny(agent.TypeArea(line, `{"type":`), `"tool.execution_`, copilotAnswerRow) || !rawjson.IsWhole(line) {
		return nil
	}
	entry := rawjson.Split(gjson.Parse(line))
	data := rawjson.Split(entry.Get("data"))
	call := agent.Call{ID: data.Text("toolCallId")}
	switch entry.Text("type") {
	case "tool.execution_start":
		call = copilotCall(call.ID, data.Text("toolName"), data.Get("arguments"), "")
	case "tool.execution_complete":
		failure := rawjson.Split(data.Get("error"))
		if code := failure.Text("code"); code == "denied" || code == "rejected" {
			return nil // the answer's own row has ended it
		}
		call = call.Ended(agent.Succeeded, data.Get("result").Get("content").Str+failure.Text("message"))
		if !data.Get("success").Bool() || data.Get("shellExecution").Get("exitCode").Int() != 0 {
			call.Outcome = agent.Failed
		}
	case copilotAnswerRow:
		answer := rawjson.Split(data.Get("result"))
		kind := answer.Text("kind")
		if strings.HasPrefix(kind, "approved") {
			return nil
		}
		call.Outcome, call.Reason, call.Reasoned = agent.Refused, answer.Text("feedback"), answer.Text("feedback") != ""
		call.ByPerson = kind == "cancelled" || data.Text("decisionSource") == "human_response"
	}
	if call.ID == "" || entry.Text("agentId") != "" || (call.Tool == "" && call.Outcome == agent.Pending) {
		return nil
	}
	call.Time = entry.Time("timestamp")
	return []agent.Call{call}
}

const copilotAnswerRow = "permission.completed"

func (c Adapter) Unreported(line string) []agent.Call {
	if !strings.Contains(line, copilotAnswerRow) {
		return nil
	}
	if calls := c.Calls(line); len(calls) == 1 && calls[0].Outcome == agent.Refused {
		return calls
	}
	return nil
}

// Transcripts finds the latest session by its first line, as all projects share one folder.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	return agent.LatestThatOpens(agent.FilesIn(configDir(env), "session-state/*/events.jsonl"), func(line string) bool {
		return gjson.Get(line, "data.context.cwd").Str == dir
	})
}

// Forgets is true: some calls end without a hook.
func (Adapter) Forgets() bool { return true }
