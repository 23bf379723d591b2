package agent

import (
	"strings"

	"github.com/tidwall/gjson"
)

// claudeType reads a row's type from its start alone; "" if it comes later, as an assistant row's does.
func claudeType(line string) string { return gjson.Get(line[:min(len(line), lineHead)], "type").Str }

// saysNothing passes over most rows unread. Some are megabytes long.
func (claude) saysNothing(head string) bool {
	kind := claudeType(head)
	return kind != "" && kind != "assistant" && kind != "system"
}

func (c claude) Row(line string) Row {
	if c.saysNothing(line) || !IsWhole(line) {
		return Row{}
	}
	entry := split(gjson.Parse(line))
	if entry.text("type") != "assistant" && entry.text("subtype") != "compact_boundary" {
		return Row{}
	}
	row := Row{Time: entry.time("timestamp"), SessionID: entry.text("sessionId"), SubAgent: entry.get("isSidechain").Bool()}
	switch entry.text("type") {
	case "system":
		row.Compaction = entry.text("subtype") == "compact_boundary"
	case "assistant":
		message := split(entry.get("message"))
		if message.text("model") == "<synthetic>" || entry.get("isApiErrorMessage").Bool() {
			return Row{}
		}
		usage := split(message.get("usage"))
		row.Tokens = count(usage.get("input_tokens")) + count(usage.get("cache_creation_input_tokens")) + count(usage.get("cache_read_input_tokens"))
		row.ClientVersion = entry.text("version")
		// Only requestedModel keeps the [1m] suffix.
		if row.Model = entry.text("requestedModel"); row.Model == "" {
			row.Model = message.text("model")
		}
	}
	return row
}

func (claude) Calls(line string) []Call {
	if kind := claudeType(line); (kind != "" && kind != "assistant" && kind != "user") || !IsWhole(line) {
		return nil
	}
	entry := split(gjson.Parse(line))
	if kind := entry.text("type"); kind != "assistant" && kind != "user" {
		return nil
	}
	var calls []Call
	for _, item := range items(split(entry.get("message")).get("content")) {
		block := split(item)
		switch block.text("type") {
		case "tool_use":
			calls = append(calls, claudeCall(block.text("id"), block.text("name"), block.get("input"), entry.text("cwd")))
		case "tool_result":
			calls = append(calls, claudeResult(entry, block))
		case "text":
			// A comment typed with an approval follows the result.
			if last := len(calls) - 1; last >= 0 && calls[last].ByPerson && calls[last].Outcome != Refused {
				calls[last].Reasoned = true
			}
		}
	}
	for i := range calls {
		calls[i].Time = entry.time("timestamp")
	}
	return calls
}

func claudeResult(entry, block fields) Call {
	// A success is only compared and measured, so it is not worth unescaping.
	call := Call{ID: block.text("tool_use_id"), Outcome: Succeeded, Output: block.raw("content")}
	if strings.HasPrefix(call.Output, "[") {
		// Images are stored as base64, which says nothing of their cost.
		for _, part := range items(block.get("content")) {
			call.Chars += quotedLength(split(part).raw("text"))
		}
	} else {
		call.Chars = quotedLength(call.Output)
	}
	// toolDenialKind alone does not prove that a person refused.
	call.ByPerson = entry.get("toolDenialByPerson").Bool() || strings.HasPrefix(entry.get("permissionDecision").Get("source").Str, "user_")
	call.Reasoned = entry.text("userFeedback") != ""
	switch {
	case entry.text("toolCallEnded") == "stopped_during_run":
		call.Outcome = Stopped
	case entry.text("toolDenialKind") != "" || strings.HasPrefix(call.Output, `"`+claudeRefusal):
		call.Outcome = Refused
	case block.get("is_error").Bool():
		call.Outcome = Failed
	}
	if call.Outcome != Succeeded {
		call.Output = block.get("content").String()
	}
	return call
}

// quotedLength is about the number of characters in a JSON string.
func quotedLength(quoted string) int {
	return max(runes(quoted)-strings.Count(quoted, `\`)-len(`""`), 0)
}
