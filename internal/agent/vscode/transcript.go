package vscode

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Opens tells the editor's transcript from the Copilot CLI's, whose rows it borrows.
func (Adapter) Opens(entry rawjson.Fields) bool {
	return entry.Text("type") == "session.start" && entry.In("data").Raw("vscodeVersion") != ""
}

// Read reads one line of a transcript, which holds no token count and no tool's output.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	row, data := agent.Row{Known: true}, entry.In("data")
	row.Time = entry.Time("timestamp")
	switch entry.Text("type") {
	case "session.start":
		row.Kind, row.SessionID, row.Dir = agent.SessionStart, data.Text("sessionId"), data.In("context").Text("cwd")
	case "user.message":
		row.Kind, row.Prompt = agent.Prompt, data.Text("content")
	case "assistant.message":
		row.Reply = data.Text("messageId")
		row.Says(data.Text("content"))
		for _, item := range rawjson.Items(data.Get("toolRequests")) {
			asked := rawjson.Split(item)
			row.Parts = append(row.Parts, agent.Part{Call: request(asked.Text("toolCallId"), asked.Text("name"), gjson.Parse(asked.Text("arguments")), "")})
		}
	case "tool.execution_complete":
		call := agent.Call{ID: data.Text("toolCallId"), Outcome: agent.Succeeded}
		if !data.Is("success") {
			call.Outcome = agent.Failed
		}
		row.Parts = []agent.Part{{Role: agent.Result, Call: call, Unhooked: true}}
	case "assistant.turn_start", "assistant.turn_end", "tool.execution_start":
	default:
		return agent.Row{}
	}
	row.Known = data != nil
	return row
}

// isDelegating reports whether a sub-agent is at work, whose payloads look like its parent's.
func isDelegating(transcript string) (delegating bool) {
	// Each sub-agent adds a prompt. More than this many are the person's, after one that was never closed.
	const mostPrompts = 4
	finished, prompts := map[string]bool{}, 0
	agent.SearchBackward(transcript, func(line string) bool {
		switch gjson.Get(line, "type").Str {
		case "user.message":
			prompts++
		case "tool.execution_complete":
			finished[strings.Clone(gjson.Get(line, "data.toolCallId").Str)] = true
		case "tool.execution_start":
			call := request(gjson.Get(line, "data.toolCallId").Str, gjson.Get(line, "data.toolName").Str, gjson.Result{}, "")
			delegating = call.Kind == agent.Delegate && !finished[call.ID]
		}
		return delegating || prompts > mostPrompts
	})
	return delegating
}
