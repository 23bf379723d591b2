package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func (gemini) Row(line string) Row {
	if !mentionsAny(line, `tokens"`, "state_snapshot", `projectHash"`) || !IsWhole(line) {
		return Row{}
	}
	entry := split(gjson.Parse(line))
	switch entry.text("type") {
	case "gemini":
		if tokens := count(entry.get("tokens").Get("input")); tokens > 0 { // cached tokens are inside it
			return Row{Usage: Usage{Tokens: tokens, Model: entry.text("model")}, Time: entry.time("timestamp")}
		}
	case "user":
		// No event follows a compression: its summary just starts the history anew.
		if isGeminiSummary(entry.get("content").Get("0.text").Str) {
			return Row{Compaction: true, Time: entry.time("timestamp")}
		}
	case "":
		if entry.text("projectHash") != "" {
			return Row{SessionID: entry.text("sessionId"), Time: entry.time("startTime")}
		}
	}
	return Row{}
}

func isGeminiSummary(text string) bool {
	text = strings.Trim(text, " \r\n`")
	return strings.HasPrefix(text, "<state_snapshot>") || strings.HasSuffix(text, "</state_snapshot>")
}

// Calls reads a message that is written again, whole, each time its calls move on.
func (gemini) Calls(line string) []Call { return geminiCalls(line, "") }

func (gemini) unreported(line string) []Call {
	if !mentionsAny(line, `"error"`, `"cancelled"`) {
		return nil
	}
	return slices.DeleteFunc(geminiCalls(line, ""), func(call Call) bool { return call.Outcome != Failed && call.Outcome != Refused })
}

func geminiCalls(line, dir string) []Call {
	if !strings.Contains(line, `toolCalls"`) || !IsWhole(line) {
		return nil
	}
	entry := split(gjson.Parse(line))
	if entry.text("type") != "gemini" {
		return nil
	}
	var calls []Call
	for _, item := range entry.get("toolCalls").Array() {
		calls = append(calls, geminiRecordedCall(split(item), dir))
	}
	return calls
}

func geminiRecordedCall(record fields, dir string) Call {
	call := geminiCall(record.text("id"), record.text("name"), record.get("args"), dir)
	call.Time = record.time("timestamp")
	response := split(record.get("result").Get("0.functionResponse.response"))
	switch failure := response.text("error"); record.text("status") {
	case "success":
		return geminiResult(call, response.text("output"))
	case "error":
		call.Outcome, call.Output = Failed, failure
		call.Chars += runes(failure)
	case "cancelled":
		call.Outcome = Stopped
		if strings.Contains(failure, "User denied") {
			call.Outcome, call.ByPerson = Refused, true
		}
	}
	return call
}

// geminiScheduled returns the main agent's calls that have yet to end.
func geminiScheduled(transcript, dir string) (calls []Call) {
	searchBackward(transcript, func(line string) bool {
		calls = geminiCalls(line, dir)
		return len(calls) > 0
	})
	return slices.DeleteFunc(calls, func(call Call) bool { return call.Outcome != Pending })
}
