package opencode

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/connect"
	"coco/internal/agent/rawjson"
)

// Unpack reads what `opencode export` prints. The client keeps its sessions in SQLite, and has no transcript.
func (Adapter) Unpack(head string, file io.Reader) io.Reader {
	if !strings.HasPrefix(strings.Join(strings.Fields(head), ""), `{"info":{"id":"ses_`) {
		return nil
	}
	return agent.DocumentLines(file, "messages")
}

// Read reads one line that Unpack gives.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	row, info := agent.Row{Known: true}, entry.In("info")
	switch {
	case strings.HasPrefix(info.Text("id"), "ses_"):
		row.Kind, row.SessionID, row.Dir = agent.SessionStart, info.Text("id"), info.Text("directory")
		row.SubAgent, row.Usage.ClientVersion = info.Text("parentID") != "", info.Text("version")
	case info.Text("sessionID") == "":
		return agent.Row{}
	case info.Text("role") == "user":
		readUser(&row, rawjson.Items(entry.Get("parts")))
	case !info.Is("summary"):
		readReply(&row, info, rawjson.Items(entry.Get("parts")))
	}
	if created := info.In("time").Get("created").Int(); created > 0 {
		row.Time = time.UnixMilli(created).UTC()
	}
	return row
}

func readUser(row *agent.Row, parts []gjson.Result) {
	var typed []string
	for _, item := range parts {
		part := rawjson.Split(item)
		if part.Text("type") == "compaction" {
			row.Kind, row.Automatic, row.Manual = agent.Compacted, part.Is("auto"), !part.Is("auto")
		} else if part.Text("type") == "text" && !part.Is("synthetic") {
			typed = append(typed, part.Text("text"))
		}
	}
	if typed != nil {
		row.Kind, row.Prompt = agent.Prompt, asTyped(strings.Join(typed, "\n"))
	}
}

func readReply(row *agent.Row, info rawjson.Fields, parts []gjson.Result) {
	tokens := info.Get("tokens")
	row.Reply, row.Usage.Model = info.Text("id"), info.Text("modelID")
	for _, key := range [...]string{"input", "cache.read", "cache.write"} {
		row.Usage.Tokens += rawjson.Count(tokens.Get(key))
	}
	for _, item := range parts {
		switch part := rawjson.Split(item); part.Text("type") {
		case "text":
			row.Says(part.Text("text"))
		case "tool":
			row.Parts = append(row.Parts, recordedCall(part, info.In("path").Text("cwd"))...)
		}
	}
	switch failure := info.In("error"); failure.Text("name") {
	case "", "ContextOverflowError": // the client compacts and goes on
	case "MessageAbortedError":
		row.Kind, row.Answer = agent.Interrupt, ""
	default:
		row.Answer = cmp.Or(failure.In("data").Text("message"), failure.Text("name"))
		row.Kind, row.Cutoff = agent.TurnEnd, agent.CutoffOf(row.Answer)
	}
}

// recordedCall gives a call's request, and its result if it has ended.
func recordedCall(part rawjson.Fields, dir string) []agent.Part {
	state := part.In("state")
	call := agent.PlainCall(part.Text("callID"), part.Text("tool"), state.Get("input"), dir)
	request := agent.Part{Call: call}
	switch state.Text("status") {
	case "completed":
		call = call.Ended(agent.Succeeded, connect.WithoutReply(state.Text("output")))
	case "error":
		call = call.Ended(agent.Failed, state.Text("error"))
	default:
		return []agent.Part{request}
	}
	if code := state.In("metadata").Get("exit").Int(); code != 0 {
		call = call.Exited(int(code))
	}
	return []agent.Part{request, {Role: agent.Result, Call: described(call, dir)}}
}
