package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// Transcripts leaves out those of sub-agents, which lie deeper.
func (Adapter) Transcripts(env agent.Env) []string {
	return agent.FilesIn(configDir(env), "projects/*/*.jsonl")
}

// Skips passes over most rows unread. Results, which hooks give, can be megabytes long.
func (Adapter) Skips(head string) bool {
	switch gjson.Get(head, "type").Str {
	case "user":
		return strings.Contains(head, `"type":"tool_result"`)
	case "": // an assistant's row and an attachment have their type last
		kind := gjson.Get(head, "attachment.type").Str
		return kind != "" && kind != "queued_command"
	case "assistant", "system", "attachment", "queue-operation":
		return false
	default:
		return true
	}
}

// isBookkeeping recognises a row that says nothing of the conversation. Most releases add a type
// of these, so it also goes by shape: they name the session, and have no place in its chain of messages.
func isBookkeeping(kind string, entry rawjson.Fields) bool {
	const byName text.Words = "agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape" +
		" artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot bridge-session call-started content-replacement" +
		" continued-in cost-state custom-title declined-call file-history-delta file-history-snapshot fork-context-ref frame-link" +
		" last-prompt mode permission-mode pr-link progress relocated speculation-accept summary tag tools-used worktree-state"
	if byName.Has(kind) {
		return true
	}
	return kind != "" && entry.Raw("sessionId") != "" && entry.Raw("uuid") == ""
}

// Read reads one line of a transcript.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	row := agent.Row{Known: true}
	kind := entry.Text("type")
	switch kind {
	case "assistant":
		readReply(&row, entry)
	case "user":
		readUser(&row, entry)
	case "system":
		readSystem(&row, entry)
	case "attachment":
		attached := entry.In("attachment")
		if attached.Text("type") == "queued_command" {
			row.Kind, row.Prompt = agent.Prompt, agent.ContentText(attached.Get("prompt"))
			row.Machine = isMachineRow(attached, row.Prompt) || attached.Text("commandMode") == "task-notification"
		}
	case "queue-operation":
		if entry.Text("operation") == "enqueue" {
			row.Kind, row.Queued, row.Prompt = agent.Prompt, true, agent.ContentText(entry.Get("content"))
			row.Machine = isMachine(row.Prompt)
		}
		return row
	default:
		return agent.Row{Known: isBookkeeping(kind, entry)}
	}
	row.ID, row.Time, row.SubAgent = entry.Text("uuid"), entry.Time("timestamp"), entry.Is("isSidechain")
	row.SessionID, row.Dir = entry.Text("sessionId"), entry.Text("cwd")
	return row
}

func readReply(row *agent.Row, entry rawjson.Fields) {
	message := entry.In("message")
	content := message.Get("content")
	if entry.Is("isApiErrorMessage") {
		// After "Prompt is too long" the client compacts and goes on.
		words := agent.ContentText(content)
		if !strings.HasPrefix(words, "Prompt is too long") {
			row.Kind, row.Cutoff, row.Answer = agent.TurnEnd, cutoff(entry.Text("error")), words
		}
		return
	}
	if message.Text("model") == "<synthetic>" {
		return
	}
	// Only requestedModel keeps the [1m] suffix.
	model := cmp.Or(entry.Text("requestedModel"), message.Text("model"))
	row.Usage = agent.Usage{Tokens: contextTokens(message.In("usage")), Model: model, ClientVersion: entry.Text("version")}
	row.Reply = message.Text("id")
	words := content.Str
	for _, item := range rawjson.Items(content) {
		block := rawjson.Split(item)
		switch block.Text("type") {
		case "tool_use":
			row.Parts = append(row.Parts, agent.Part{Call: request(block.Text("id"), block.Text("name"), block.Get("input"), entry.Text("cwd"))})
		case "text":
			words += "\n" + block.Text("text")
		}
	}
	row.Says(words)
}

// contextTokens reads a reply's input. One made in several passes has their sum, and its context is the last.
func contextTokens(usage rawjson.Fields) int {
	for _, item := range slices.Backward(rawjson.Items(usage.Get("iterations"))) {
		pass := rawjson.Split(item)
		kind := pass.Text("type")
		if (kind == "message" || kind == "") && inputTokens(pass) > 0 {
			return inputTokens(pass)
		}
	}
	return inputTokens(usage)
}

func inputTokens(usage rawjson.Fields) (tokens int) {
	for _, key := range [...]string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		tokens += rawjson.Count(usage.Get(key))
	}
	return tokens
}

func readUser(row *agent.Row, entry rawjson.Fields) {
	content := entry.In("message").Get("content")
	row.Known = content.Exists()
	for _, item := range rawjson.Items(content) {
		block := rawjson.Split(item)
		last := len(row.Parts) - 1
		if block.Text("type") == "tool_result" {
			row.Parts = append(row.Parts, agent.Part{Role: agent.Result, Call: recordedResult(entry, block)})
		} else if last >= 0 && row.Parts[last].ByPerson && row.Parts[last].Outcome != agent.Refused {
			row.Parts[last].Reasoned = true // a comment typed with an approval follows the result
		}
	}
	if row.Parts == nil && !entry.Is("isCompactSummary") {
		readPrompt(row, entry, content)
	}
}

func recordedResult(entry, block rawjson.Fields) agent.Call {
	call := result(block.Text("tool_use_id"), agent.ContentText(block.Get("content")), block.Is("is_error"))
	switch {
	case entry.Text("toolCallEnded") == "stopped_during_run":
		call.Outcome = agent.Stopped
	case entry.Text("toolDenialKind") != "" && call.Outcome != agent.Cancelled:
		call.Outcome = agent.Refused
	case call.Outcome == agent.Succeeded && len(entry.Raw("toolUseResult")) < 256<<10: // a larger one holds a file
		describe(&call, entry.In("toolUseResult"))
	}
	// toolDenialKind alone does not prove that a person refused.
	call.ByPerson = entry.Is("toolDenialByPerson") || strings.HasPrefix(entry.In("permissionDecision").Text("source"), "user_")
	call.Reasoned = call.Reasoned || entry.Text("userFeedback") != ""
	return call
}

func readSystem(row *agent.Row, entry rawjson.Fields) {
	switch entry.Text("subtype") {
	case "compact_boundary":
		facts := entry.In("compactMetadata")
		row.Kind, row.TokensBefore = agent.Compacted, rawjson.Count(facts.Get("preTokens"))
		row.Manual, row.Automatic = facts.Text("trigger") == "manual", facts.Text("trigger") == "auto"
		if row.Manual {
			row.BranchesFrom(entry.Raw("logicalParentUuid"))
		}
	case "turn_duration", "stop_hook_summary":
		row.Kind = agent.TurnEnd
	case "informational":
		notice := entry.Text("content")
		if strings.HasPrefix(notice, "UserPromptSubmit operation blocked") {
			row.Kind = agent.Withdrawn
			_, row.Prompt, _ = strings.Cut(notice, "\nOriginal prompt: ")
		}
	}
}
