package pi

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/connect"
	"coco/internal/agent/rawjson"
)

// Transcripts follows the variable that puts all projects' sessions in one folder.
func (Adapter) Transcripts(env agent.Env) []string {
	if shared := env("PI_CODING_AGENT_SESSION_DIR"); shared != "" {
		return agent.FilesIn(shared, "*.jsonl")
	}
	return agent.FilesIn(configDir(env), "sessions/*/*.jsonl")
}

// Opens knows the header.
func (Adapter) Opens(entry rawjson.Fields) bool {
	return entry.Text("type") == "session" && entry.Text("id") != "" && entry.Text("cwd") != ""
}

// Read reads one line of a session.
func (a Adapter) Read(entry rawjson.Fields) agent.Row {
	row := agent.Row{Known: true, ID: entry.Text("id")}
	row.Time = entry.Time("timestamp")
	if a.Opens(entry) {
		row.Kind, row.SessionID, row.Dir = agent.SessionStart, entry.Text("id"), entry.Text("cwd")
		return row
	}
	if entry.Raw("parentId") == "" && row.Time.IsZero() { // in the first form, rows have a time and no ids
		return agent.Row{}
	}
	switch entry.Text("type") {
	case "message":
		readMessage(&row, entry.In("message"))
	case "compaction":
		row.Kind, row.TokensBefore = agent.Compacted, rawjson.Count(entry.Get("tokensBefore"))
	case "model_change", "thinking_level_change", "usage", "context_edit", "branch_summary", "custom", "custom_message", "label", "session_info":
	default:
		return agent.Row{}
	}
	// After /tree, the next row hangs from the parent of the first prompt that was left behind.
	row.BranchesFrom(entry.Raw("parentId"))
	return row
}

func readMessage(row *agent.Row, message rawjson.Fields) {
	switch message.Text("role") {
	case "user":
		row.Kind, row.Prompt = agent.Prompt, asTyped(agent.ContentText(message.Get("content")))
	case "assistant":
		readReply(row, message)
	case "toolResult":
		outcome := agent.Succeeded
		if message.Is("isError") {
			outcome = agent.Failed
		}
		call := agent.Call{ID: message.Text("toolCallId")}.Ended(outcome, connect.WithoutReply(agent.ContentText(message.Get("content"))))
		// A call with bad arguments reaches no handler.
		row.Parts = []agent.Part{{Role: agent.Result, Call: judged(call), Unhooked: true}}
	}
}

// asTyped gives the command in place of the skill that the client has put in.
func asTyped(prompt string) string {
	rest, isSkill := strings.CutPrefix(prompt, `<skill name="`)
	if !isSkill {
		return prompt
	}
	name, _, _ := strings.Cut(rest, `"`)
	_, arguments, _ := strings.Cut(rest, "\n</skill>")
	return strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(arguments))
}

func readReply(row *agent.Row, message rawjson.Fields) {
	usage := message.In("usage")
	row.Reply, row.Usage.Model = row.ID, message.Text("model")
	for _, key := range [...]string{"input", "cacheRead", "cacheWrite"} {
		row.Usage.Tokens += rawjson.Count(usage.Get(key))
	}
	for _, item := range rawjson.Items(message.Get("content")) {
		if block := rawjson.Split(item); block.Text("type") == "toolCall" {
			row.Parts = append(row.Parts, agent.Part{Call: agent.PlainCall(block.Text("id"), block.Text("name"), block.Get("arguments"), "")})
		}
	}
	row.Says(agent.ContentText(message.Get("content")))
	switch message.Text("stopReason") {
	case "stop":
		row.Kind = agent.TurnEnd
	case "aborted":
		row.Kind, row.Answer = agent.Interrupt, ""
	case "error":
		row.Kind, row.Answer = agent.TurnEnd, message.Text("errorMessage")
		row.Cutoff = agent.CutoffOf(row.Answer)
	}
}
