package agent

import (
	"strings"

	"github.com/tidwall/gjson"
)

// copilotCompactPercent is the share of its window at which the client starts
// to compact, in the background.
const copilotCompactPercent = 80

// Window ignores the model's own size, which the client often caps.
func (copilot) Window(seen Usage, _ string, _ Env) Window {
	window := nominalWindow(Usage{Window: seen.Window})
	window.CompactAt = window.Size * copilotCompactPercent / 100
	return window
}

func (copilot) Row(line string) Row {
	if !mentionsAny(typeArea(line, `{"type":`), `session.usage_record"`, `session.compaction_complete"`, `session.start"`) || !IsWhole(line) {
		return Row{}
	}
	entry := split(gjson.Parse(line))
	row, data := Row{Time: entry.time("timestamp"), SubAgent: entry.text("agentId") != ""}, split(entry.get("data"))
	switch entry.text("type") {
	case "session.start":
		row.SessionID, row.ClientVersion = data.text("sessionId"), data.text("copilotVersion")
	case "session.compaction_complete":
		row.Compaction = data.get("success").Bool()
	case "session.usage_record":
		usage := split(data.get("usage"))
		if purpose := usage.text("interactionType"); purpose != "conversation-agent" && purpose != "conversation-subagent" {
			return Row{} // a summary or a title
		}
		// Cached tokens are inside inputTokens.
		row.Usage = Usage{Tokens: count(usage.get("inputTokens")), Window: count(usage.get("maxPromptTokens")), Model: usage.text("model")}
	default:
		return Row{}
	}
	return row
}

func (copilot) Calls(line string) []Call {
	if !mentionsAny(typeArea(line, `{"type":`), `"tool.execution_`, copilotAnswerRow) || !IsWhole(line) {
		return nil
	}
	entry := split(gjson.Parse(line))
	data := split(entry.get("data"))
	call := Call{ID: data.text("toolCallId")}
	switch entry.text("type") {
	case "tool.execution_start":
		call = copilotCall(call.ID, data.text("toolName"), data.get("arguments"), "")
	case "tool.execution_complete":
		failure := split(data.get("error"))
		if code := failure.text("code"); code == "denied" || code == "rejected" {
			return nil // the answer's own row has ended it
		}
		call = call.ended(Succeeded, data.get("result").Get("content").Str+failure.text("message"))
		if !data.get("success").Bool() || data.get("shellExecution").Get("exitCode").Int() != 0 {
			call.Outcome = Failed
		}
	case copilotAnswerRow:
		answer := split(data.get("result"))
		kind := answer.text("kind")
		if strings.HasPrefix(kind, "approved") {
			return nil
		}
		call.Outcome, call.Reason, call.Reasoned = Refused, answer.text("feedback"), answer.text("feedback") != ""
		call.ByPerson = kind == "cancelled" || data.text("decisionSource") == "human_response"
	}
	if call.ID == "" || entry.text("agentId") != "" || (call.Tool == "" && call.Outcome == Pending) {
		return nil
	}
	call.Time = entry.time("timestamp")
	return []Call{call}
}

const copilotAnswerRow = "permission.completed"

func (c copilot) unreported(line string) []Call {
	if !strings.Contains(line, copilotAnswerRow) {
		return nil
	}
	if calls := c.Calls(line); len(calls) == 1 && calls[0].Outcome == Refused {
		return calls
	}
	return nil
}
