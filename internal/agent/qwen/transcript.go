package qwen

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// unknownModelWindow is what the client takes a model to have when its rows give no size.
const unknownModelWindow = 200_000

// Transcripts leaves out those of sub-agents, which lie in another folder.
func (Adapter) Transcripts(env agent.Env) []string {
	return agent.FilesIn(cmp.Or(env("QWEN_RUNTIME_DIR"), configDir(env)), "projects/*/chats/*.jsonl")
}

// Opens tells the client's rows from Claude Code's, which have the same keys round them.
func (Adapter) Opens(entry rawjson.Fields) bool {
	return entry.Raw("uuid") != "" && (entry.Raw("systemPayload") != "" || entry.In("message").Raw("parts") != "")
}

// Read reads one line of a session.
func (a Adapter) Read(entry rawjson.Fields) agent.Row {
	if !a.Opens(entry) {
		return agent.Row{}
	}
	row := agent.Row{Known: true, ID: entry.Text("uuid")}
	row.Time, row.SessionID, row.Dir, row.SubAgent = entry.Time("timestamp"), entry.Text("sessionId"), entry.Text("cwd"), entry.Is("isSidechain")
	parts := rawjson.Items(entry.In("message").Get("parts"))
	switch entry.Text("type") {
	case "user":
		readPrompt(&row, entry, parts)
	case "assistant":
		readReply(&row, entry, parts)
	case "tool_result":
		readResults(&row, entry, parts)
	case "system":
		readSystem(&row, entry)
	default:
		row.Known = false
	}
	return row
}

// readPrompt leaves out the parts after the first, which hold what hooks and file references add.
func readPrompt(row *agent.Row, entry rawjson.Fields, parts []gjson.Result) {
	row.Kind, row.Prompt = agent.Prompt, entry.In("systemPayload").Text("displayText")
	if row.Prompt == "" && len(parts) > 0 {
		row.Prompt = parts[0].Get("text").Str
	}
	subtype, provenance := entry.Text("subtype"), entry.Text("provenance")
	row.Machine = (subtype != "" && subtype != "mid_turn_user_message") || (provenance != "" && provenance != "real_user")
	row.BranchesFrom(entry.Raw("parentUuid"))
}

func readReply(row *agent.Row, entry rawjson.Fields, parts []gjson.Result) {
	row.Reply = row.ID
	if tokens := rawjson.Count(entry.In("usageMetadata").Get("promptTokenCount")); tokens > 0 { // cached tokens are inside it
		window := cmp.Or(rawjson.Count(entry.Get("contextWindowSize")), unknownModelWindow)
		row.Usage = agent.Usage{Tokens: tokens, Window: window, Model: entry.Text("model"), ClientVersion: entry.Text("version")}
	}
	var words strings.Builder
	for _, item := range parts {
		part := rawjson.Split(item)
		if call := part.In("functionCall"); call != nil {
			row.Parts = append(row.Parts, agent.Part{Call: request(call.Text("id"), call.Text("name"), call.Get("args"), row.Dir)})
		} else if !part.Is("thought") {
			words.WriteString(part.Text("text"))
		}
	}
	row.Says(words.String())
}

func readResults(row *agent.Row, entry rawjson.Fields, parts []gjson.Result) {
	for _, item := range parts {
		response := rawjson.Split(item).In("functionResponse")
		if response == nil {
			continue
		}
		status := "success"
		if response.In("response").Raw("error") != "" {
			status = "error"
		}
		status = cmp.Or(entry.In("toolCallResult").Text("status"), status)
		row.Parts = append(row.Parts, agent.Part{Role: agent.Result, Call: result(response.Text("id"), response.Text("name"), status, responseText(response))})
	}
}

func readSystem(row *agent.Row, entry rawjson.Fields) {
	switch entry.Text("subtype") {
	case "chat_compression":
		facts := entry.In("systemPayload").In("info")
		row.Kind, row.TokensBefore = agent.Compacted, rawjson.Count(facts.Get("originalTokenCount"))
		row.Manual, row.Automatic = facts.Text("triggerReason") == "manual", facts.Text("triggerReason") == "token_limit"
	case "rewind":
		row.BranchesFrom(entry.Raw("parentUuid"))
	}
}
