package gemini

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// asTyped recovers what the person typed from the prompt that the model gets.
func asTyped(payload rawjson.Fields) string {
	command := slashCommand(payload)
	if command != "" {
		return command
	}
	return withoutContext(payload.Text("prompt"))
}

// withoutContext takes off what hooks and file references add to a prompt.
func withoutContext(prompt string) string {
	if strings.HasPrefix(prompt, "<hook_context>") { // a headless run puts SessionStart's context first
		_, rest, found := strings.Cut(prompt, "</hook_context>")
		if found {
			prompt = strings.TrimPrefix(rest, "\n\n")
		}
	}
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	prompt, _, _ = strings.Cut(prompt, "\n<hook_context>")
	return strings.TrimSpace(prompt)
}

// slashCommand returns the command that this prompt is the expansion of,
// if any. Only the client's input history, a JSON array, still has it.
func slashCommand(payload rawjson.Fields) string {
	transcript := payload.Text("transcript_path")
	if transcript == "" {
		return ""
	}
	var object string
	lines := 0
	agent.SearchBackward(filepath.Join(filepath.Dir(transcript), "..", "logs.json"), func(line string) bool {
		lines++
		if strings.TrimSpace(line) != "]" {
			object = line + object
		}
		return strings.TrimSpace(line) == "{" || lines > 20
	})
	latest := rawjson.Split(gjson.Parse(object))
	age := payload.Time("timestamp").Sub(latest.Time("timestamp"))
	if latest.Text("sessionId") != payload.Text("session_id") || age.Abs() > time.Minute || !strings.HasPrefix(latest.Text("message"), "/") {
		return ""
	}
	return latest.Text("message")
}
