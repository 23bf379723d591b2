package claude

import (
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// claudeType reads a row's type from its start alone; "" if it comes later, as an assistant row's does.
func claudeType(line string) string {
	return gjson.Get(line[:min(len(line), agent.LineHead)], "type").Str
}

// SaysNothing passes over most rows unread. Some are megabytes long.
func (Adapter) SaysNothing(head string) bool {
	kind := claudeType(head)
	return kind != "" && kind != "assistant" && kind != "system"
}

func (c Adapter) Row(line string) agent.Row {
	if c.SaysNothing(line) || !rawjson.IsWhole(line) {
		return agent.Row{}
	}
	entry := rawjson.Split(gjson.Parse(line))
	if entry.Text("type") != "assistant" && entry.Text("subtype") != "compact_boundary" {
		return agent.Row{}
	}
	row := agent.Row{Time: entry.Time("timestamp"), SessionID: entry.Text("sessionId"), SubAgent: entry.Get("isSidechain").Bool()}
	switch entry.Text("type") {
	case "system":
		row.Compaction = entry.Text("subtype") == "compact_boundary"
	case "assistant":
		message := rawjson.Split(entry.Get("message"))
		if message.Text("model") == "<synthetic>" || entry.Get("isApiErrorMessage").Bool() {
			return agent.Row{}
		}
		usage := rawjson.Split(message.Get("usage"))
		row.Tokens = rawjson.Count(usage.Get("input_tokens")) + rawjson.Count(usage.Get("cache_creation_input_tokens")) + rawjson.Count(usage.Get("cache_read_input_tokens"))
		row.ClientVersion = entry.Text("version")
		// Only requestedModel keeps the [1m] suffix.
		if row.Model = entry.Text("requestedModel"); row.Model == "" {
			row.Model = message.Text("model")
		}
	}
	return row
}

func (Adapter) Calls(line string) []agent.Call {
	if kind := claudeType(line); (kind != "" && kind != "assistant" && kind != "user") || !rawjson.IsWhole(line) {
		return nil
	}
	entry := rawjson.Split(gjson.Parse(line))
	if kind := entry.Text("type"); kind != "assistant" && kind != "user" {
		return nil
	}
	var calls []agent.Call
	for _, item := range rawjson.Items(rawjson.Split(entry.Get("message")).Get("content")) {
		block := rawjson.Split(item)
		switch block.Text("type") {
		case "tool_use":
			calls = append(calls, claudeCall(block.Text("id"), block.Text("name"), block.Get("input"), entry.Text("cwd")))
		case "tool_result":
			calls = append(calls, claudeResult(entry, block))
		case "text":
			// A comment typed with an approval follows the result.
			if last := len(calls) - 1; last >= 0 && calls[last].ByPerson && calls[last].Outcome != agent.Refused {
				calls[last].Reasoned = true
			}
		}
	}
	for i := range calls {
		calls[i].Time = entry.Time("timestamp")
	}
	return calls
}

func claudeResult(entry, block rawjson.Fields) agent.Call {
	// A success is only compared and measured, so it is not worth unescaping.
	call := agent.Call{ID: block.Text("tool_use_id"), Outcome: agent.Succeeded, Output: block.Raw("content")}
	if strings.HasPrefix(call.Output, "[") {
		// Images are stored as base64, which says nothing of their cost.
		for _, part := range rawjson.Items(block.Get("content")) {
			call.Chars += quotedLength(rawjson.Split(part).Raw("text"))
		}
	} else {
		call.Chars = quotedLength(call.Output)
	}
	// toolDenialKind alone does not prove that a person refused.
	call.ByPerson = entry.Get("toolDenialByPerson").Bool() || strings.HasPrefix(entry.Get("permissionDecision").Get("source").Str, "user_")
	call.Reasoned = entry.Text("userFeedback") != ""
	switch {
	case entry.Text("toolCallEnded") == "stopped_during_run":
		call.Outcome = agent.Stopped
	case entry.Text("toolDenialKind") != "" || strings.HasPrefix(call.Output, `"`+claudeRefusal):
		call.Outcome = agent.Refused
	case block.Get("is_error").Bool():
		call.Outcome = agent.Failed
	}
	if call.Outcome != agent.Succeeded {
		call.Output = block.Get("content").String()
	}
	return call
}

// quotedLength is about the number of characters in a JSON string.
func quotedLength(quoted string) int {
	return max(rawjson.Runes(quoted)-strings.Count(quoted, `\`)-len(`""`), 0)
}

// Typed returns the prompt in a line, if a person typed it.
func (Adapter) Typed(line string) string {
	if claudeType(line) != "user" {
		return ""
	}
	entry := rawjson.Split(gjson.Parse(line))
	origin := entry.Get("origin").Get("kind").Str
	if entry.Get("isSidechain").Bool() || entry.Get("isMeta").Bool() || entry.Get("isCompactSummary").Bool() || (origin != "" && origin != "human") {
		return ""
	}
	prompt := agent.TextOf(rawjson.Split(entry.Get("message")).Get("content"))
	if agent.HasAnyPrefix(prompt, "<command-", "<local-command", "<bash-", "<task-notification>", "<system-reminder>", "[Request interrupted") {
		return ""
	}
	return prompt
}

// Transcripts lists the files in the folder that the client names after the project.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	return agent.FilesIn(configDir(env), "projects/"+claudeProjectPattern(dir)+"/*.jsonl")
}

// claudeProjectPattern matches the folder that Claude Code names after a
// project. It shortens a long name and adds a hash.
func claudeProjectPattern(dir string) string {
	const longest = 200
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if (unit < '0' || unit > '9') && (unit < 'a' || unit > 'z') && (unit < 'A' || unit > 'Z') {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longest {
		return string(name[:longest]) + "-*"
	}
	return string(name)
}
