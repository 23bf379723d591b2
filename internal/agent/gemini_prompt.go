package agent

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// geminiTyped recovers what the person typed from the prompt that the model gets.
func geminiTyped(payload fields) string {
	if command := geminiSlashCommand(payload); command != "" {
		return command
	}
	prompt := payload.text("prompt")
	if strings.HasPrefix(prompt, "<hook_context>") { // a headless run puts SessionStart's context first
		if _, rest, found := strings.Cut(prompt, "</hook_context>"); found {
			prompt = strings.TrimPrefix(rest, "\n\n")
		}
	}
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	return prompt
}

// geminiSlashCommand returns the command that this prompt is the expansion of,
// if any. Only the client's input history, a JSON array, still has it.
func geminiSlashCommand(payload fields) string {
	transcript := payload.text("transcript_path")
	if transcript == "" {
		return ""
	}
	var object string
	lines := 0
	searchBackward(filepath.Join(filepath.Dir(transcript), "..", "logs.json"), func(line string) bool {
		if lines++; strings.TrimSpace(line) != "]" {
			object = line + object
		}
		return strings.TrimSpace(line) == "{" || lines > 20
	})
	latest := split(gjson.Parse(object))
	age := payload.time("timestamp").Sub(latest.time("timestamp"))
	if latest.text("sessionId") != payload.text("session_id") || age.Abs() > time.Minute || !strings.HasPrefix(latest.text("message"), "/") {
		return ""
	}
	return latest.text("message")
}
