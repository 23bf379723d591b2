package gemini

import (
	"cmp"
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Read reads one line of a session. A reply is written again, whole, each time its calls move on.
func (Adapter) Read(entry rawjson.Fields) agent.Row {
	row := agent.Row{Known: entry.Raw("content") != ""}
	row.Time = entry.Time("timestamp")
	switch entry.Text("type") {
	case "gemini":
		readReply(&row, entry)
	case "user":
		readUser(&row, entry)
	case "info", "warning", "error":
		readNotice(&row, entry.Text("type"), entry.Text("content"))
	case "":
		row.Known = entry.First("projectHash", "$set", "$patch", "$rewindTo").Exists()
		if entry.Text("projectHash") != "" {
			row.Kind, row.SessionID, row.Time = agent.SessionStart, entry.Text("sessionId"), entry.Time("startTime")
			row.SubAgent = entry.Text("kind") == "subagent"
		}
		first := entry.Text("$rewindTo")
		if first != "" {
			row.Rewinds = func(place uint32) bool { return place == agent.Digest(first) }
		}
	default:
		return agent.Row{}
	}
	return row
}

func readReply(row *agent.Row, entry rawjson.Fields) {
	row.Known, row.Reply = true, entry.Text("id")
	tokens := rawjson.Count(entry.In("tokens").Get("input"))
	if tokens > 0 { // cached tokens are inside it
		row.Usage = agent.Usage{Tokens: tokens, Model: entry.Text("model")}
	}
	row.Says(entry.Text("content")) // history that is written anew has a list here
	for _, item := range rawjson.Items(entry.Get("toolCalls")) {
		record := rawjson.Split(item)
		part := agent.Part{Call: recordedCall(record), Unhooked: true}
		if part.Outcome != agent.Pending {
			part.Role, row.Time = agent.Result, cmp.Or(record.Time("timestamp"), row.Time)
		}
		row.Parts = append(row.Parts, part)
	}
}

func readUser(row *agent.Row, entry rawjson.Fields) {
	row.ID = entry.Text("id")
	words := agent.ContentText(entry.First("displayContent", "content"))
	bare := strings.Trim(words, " \r\n`")
	switch {
	case strings.HasPrefix(bare, "<state_snapshot>") || strings.HasSuffix(bare, "</state_snapshot>"):
		// No event follows a compression: its summary just starts the history anew.
		row.Kind, row.Restates = agent.Compacted, true
	case strings.HasPrefix(bare, "<session_context>"):
		_, folders, _ := strings.Cut(words, "Workspace Directories:**\n  - ")
		row.Dir, _, _ = strings.Cut(folders, "\n")
	case !strings.Contains(entry.Raw("content"), `{"functionResponse":`) && withoutContext(words) != "":
		row.Kind, row.Prompt, row.Place = agent.Prompt, withoutContext(words), agent.Digest(row.ID)
	}
}

func readNotice(row *agent.Row, level, notice string) {
	switch {
	case strings.HasPrefix(notice, "Agent execution blocked"), strings.HasPrefix(notice, "Agent execution stopped"):
		row.Kind = agent.Withdrawn
	case notice == "Request cancelled.":
		row.Kind = agent.Interrupt
	case level == "error" && agent.IsRateLimit(notice):
		row.Kind, row.Cutoff, row.Answer = agent.TurnEnd, agent.RateLimited, notice
	case level == "error" && strings.Contains(notice, "API Error"):
		row.Kind, row.Cutoff, row.Answer = agent.TurnEnd, agent.Errored, notice
	}
}

func recordedCall(record rawjson.Fields) agent.Call {
	call := request(record.Text("id"), record.Text("name"), record.Get("args"), "")
	response := rawjson.Split(record.Get("result").Get("0.functionResponse.response"))
	failure := response.Text("error")
	switch record.Text("status") {
	case "success":
		output, _, _ := strings.Cut(response.Text("output"), "\n\n<hook_context>")
		return finish(call, output)
	case "error":
		call.Outcome, call.Output = agent.Failed, failure
		call.Chars += rawjson.Runes(failure)
	case "cancelled":
		call.Outcome = agent.Stopped
		if strings.Contains(failure, "User denied") {
			call.Outcome, call.ByPerson = agent.Refused, true
		}
	}
	return call
}

// scheduledCalls returns the main agent's calls that have yet to end.
func scheduledCalls(transcript, dir string) (calls []agent.Call) {
	agent.SearchBackward(transcript, func(line string) bool {
		if !strings.Contains(line, `toolCalls"`) {
			return false
		}
		entry, _ := rawjson.Object(line)
		records := rawjson.Items(entry.Get("toolCalls"))
		for _, item := range records {
			record := rawjson.Split(item)
			if recordedCall(record).Outcome == agent.Pending {
				calls = append(calls, request(record.Text("id"), record.Text("name"), record.Get("args"), dir))
			}
		}
		return len(records) > 0
	})
	return calls
}
