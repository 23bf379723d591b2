package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

func (Adapter) Row(line string) agent.Row {
	if !agent.MentionsAny(line, `tokens"`, "state_snapshot", `projectHash"`) || !rawjson.IsWhole(line) {
		return agent.Row{}
	}
	entry := rawjson.Split(gjson.Parse(line))
	switch entry.Text("type") {
	case "gemini":
		if tokens := rawjson.Count(entry.Get("tokens").Get("input")); tokens > 0 { // cached tokens are inside it
			return agent.Row{Usage: agent.Usage{Tokens: tokens, Model: entry.Text("model")}, Time: entry.Time("timestamp")}
		}
	case "user":
		// No event follows a compression: its summary just starts the history anew.
		if isGeminiSummary(entry.Get("content").Get("0.text").Str) {
			return agent.Row{Compaction: true, Time: entry.Time("timestamp")}
		}
	case "":
		if entry.Text("projectHash") != "" {
			return agent.Row{SessionID: entry.Text("sessionId"), Time: entry.Time("startTime")}
		}
	}
	return agent.Row{}
}

func isGeminiSummary(text string) bool {
	text = strings.Trim(text, " \r\n`")
	return strings.HasPrefix(text, "<state_snapshot>") || strings.HasSuffix(text, "</state_snapshot>")
}

// Calls reads a message that is written again, whole, each time its calls move on.
func (Adapter) Calls(line string) []agent.Call { return geminiCalls(line, "") }

func (Adapter) Unreported(line string) []agent.Call {
	if !agent.MentionsAny(line, `"error"`, `"cancelled"`) {
		return nil
	}
	return slices.DeleteFunc(geminiCalls(line, ""), func(call agent.Call) bool { return call.Outcome != agent.Failed && call.Outcome != agent.Refused })
}

func geminiCalls(line, dir string) []agent.Call {
	if !strings.Contains(line, `toolCalls"`) || !rawjson.IsWhole(line) {
		return nil
	}
	entry := rawjson.Split(gjson.Parse(line))
	if entry.Text("type") != "gemini" {
		return nil
	}
	var calls []agent.Call
	for _, item := range entry.Get("toolCalls").Array() {
		calls = append(calls, geminiRecordedCall(rawjson.Split(item), dir))
	}
	return calls
}

func geminiRecordedCall(record rawjson.Fields, dir string) agent.Call {
	call := geminiCall(record.Text("id"), record.Text("name"), record.Get("args"), dir)
	call.Time = record.Time("timestamp")
	response := rawjson.Split(record.Get("result").Get("0.functionResponse.response"))
	switch failure := response.Text("error"); record.Text("status") {
	case "success":
		return geminiResult(call, response.Text("output"))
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

// geminiScheduled returns the main agent's calls that have yet to end.
func geminiScheduled(transcript, dir string) (calls []agent.Call) {
	agent.SearchBackward(transcript, func(line string) bool {
		calls = geminiCalls(line, dir)
		return len(calls) > 0
	})
	return slices.DeleteFunc(calls, func(call agent.Call) bool { return call.Outcome != agent.Pending })
}

// Transcripts lists the files in the folder that the client keeps for the project.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	return agent.FilesIn(geminiProjectHome(dir, env), "chats/session-*.jsonl")
}

func geminiProjectHome(dir string, env agent.Env) string {
	home := configDir(env)
	if home == "" {
		return ""
	}
	registry, _ := userfile.ReadJSON(filepath.Join(home, "projects.json"))
	for _, project := range rawjson.Split(gjson.Get(registry, "projects")) {
		// On Windows the client records the path in lower case.
		if project.Key == dir || (filepath.Separator == '\\' && strings.EqualFold(project.Key, dir)) {
			return filepath.Join(home, "tmp", gjson.Parse(project.Raw).Str)
		}
	}
	return ""
}

// Forgets is true: some calls end without a hook.
func (Adapter) Forgets() bool { return true }
