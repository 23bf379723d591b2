package codex

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

// Skips passes over the model's reasoning and what is sent to it.
func (Adapter) Skips(head string) bool {
	return strings.Contains(head, `"payload":{"type":"reasoning"`) || strings.Contains(head, `"payload":{"type":"message"`)
}

// Read reads one line of a rollout.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	row, payload := agent.Row{Known: true}, entry.In("payload")
	row.Time = entry.Time("timestamp")
	// Cached tokens are inside input_tokens, and every total is a running sum.
	switch entry.Text("type") {
	case "session_meta":
		row.Kind, row.SessionID, row.Dir = agent.SessionStart, payload.Text("id"), payload.Text("cwd")
		row.Usage.ClientVersion, row.SubAgent = payload.Text("cli_version"), payload.In("source").Raw("subagent") != ""
		// Going back to an earlier prompt starts a new file, which names the rows that it keeps.
		kept := payload.In("history_base").Get("end_ordinal_exclusive")
		if kept.Exists() {
			row.ID, row.Rewinds = entry.Raw("timestamp"), func(place uint32) bool { return int64(place) >= kept.Int() }
		}
	case "turn_context":
		row.Usage.Model, row.Dir = payload.Text("model"), payload.Text("cwd")
	case "compacted":
		row.Kind = agent.Compacted
	case "token_usage_record":
		row.Usage = agent.Usage{Tokens: rawjson.Count(payload.In("usage").Get("input_tokens")), Model: payload.Text("model")}
	case "event_msg":
		readEvent(&row, payload)
		if row.Kind == agent.Prompt {
			// Some clients write a prompt in both forms.
			row.ID = row.Time.Format(time.DateTime) + row.Prompt[:min(len(row.Prompt), 200)]
			row.Place = uint32(entry.Get("ordinal").Uint())
		}
	case "response_item":
		readResponse(&row, payload)
	case "world_state", "inter_agent_communication_metadata":
	default:
		return agent.Row{}
	}
	return row
}

func readEvent(row *agent.Row, payload rawjson.Fields) {
	switch payload.Text("type") {
	case "task_started":
		row.Usage.Window = rawjson.Count(payload.Get("model_context_window"))
	case "token_count":
		info := payload.In("info")
		row.Usage.Tokens = rawjson.Count(info.In("last_token_usage").Get("input_tokens"))
		row.Usage.Window = rawjson.Count(info.Get("model_context_window"))
	case "user_message":
		readPrompt(row, payload.Text("message"))
	case "agent_message":
		row.Says(payload.Text("message"))
	case "item_completed":
		readItem(row, payload.In("item"))
	case "task_complete":
		row.Kind, row.Turn = agent.TurnEnd, payload.Text("turn_id")
		failure := payload.In("error")
		if failure != nil {
			readError(row, failure)
		}
	case "error":
		readError(row, payload)
	case "turn_aborted":
		row.Kind = agent.Interrupt
	case "thread_rolled_back":
		row.RewindsTurns = rawjson.Count(payload.Get("num_turns"))
	}
}

func readPrompt(row *agent.Row, prompt string) {
	row.Kind, row.Prompt = agent.Prompt, prompt
	row.Machine = text.HasAnyPrefix(prompt, "<subagent_notification", "<heartbeat", "<hook_prompt")
}

func readError(row *agent.Row, failure rawjson.Fields) {
	row.Kind, row.Cutoff, row.Answer = agent.TurnEnd, agent.Errored, failure.Text("message")
	if strings.Contains(failure.Raw("codex_error_info"), "_limit") || agent.IsRateLimit(row.Answer) {
		row.Cutoff = agent.RateLimited
	}
}

// readItem reads what has just finished. A direct call also has a request and
// an output; a call made from a script has only its item, and stands in for the script.
func readItem(row *agent.Row, item rawjson.Fields) {
	switch item.Text("type") {
	case "UserMessage":
		readPrompt(row, agent.ContentText(item.Get("content")))
	case "AgentMessage":
		row.Says(agent.ContentText(item.Get("content")))
	case "CommandExecution", "FileChange":
		part := agent.Part{Call: finishedItem(item), Role: agent.Detail, Unhooked: true}
		if isFromScript(part.ID) {
			part.Role, part.Reply = agent.Result, agent.LatestReply
		}
		row.Parts = []agent.Part{part}
	}
}

func readResponse(row *agent.Row, payload rawjson.Fields) {
	id, name := payload.Text("call_id"), payload.Text("name")
	switch payload.Text("type") {
	case "function_call":
		arguments := payload.Get("arguments")
		if rawjson.IsWhole(arguments.Str) {
			arguments = gjson.Parse(arguments.Str)
		}
		part := agent.Part{Call: request(id, name, arguments, "")}
		if name == "write_stdin" {
			part.Process = arguments.Get("session_id").String()
		}
		row.Parts = []agent.Part{part}
	case "custom_tool_call":
		row.Parts = []agent.Part{{Call: request(id, name, payload.Get("input"), ""), Wraps: name == scriptTool}}
	case "function_call_output", "custom_tool_call_output":
		row.Parts = []agent.Part{result(id, agent.ContentText(payload.Get("output")))}
	}
}

// Transcripts takes in the rollouts that the client has compressed or archived.
func (Adapter) Transcripts(env agent.Env) []string {
	const plain, compressed = "rollout-*.jsonl", "rollout-*.jsonl.zst"
	return agent.FilesIn(configDir(env), "sessions/*/*/*/"+plain, "sessions/*/*/*/"+compressed, "archived_sessions/"+plain, "archived_sessions/"+compressed)
}
