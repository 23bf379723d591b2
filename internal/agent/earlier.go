package agent

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// recallBudget is how much of a transcript's start is searched for prompts.
const recallBudget = 16 << 20

// recaller is an adapter whose transcript tells a person's prompts from all else.
type recaller interface {
	typed(line string) string
}

// EarlierPrompts returns what the person typed near the start of a transcript,
// oldest first. A transcript that cannot be read has none.
func EarlierPrompts(adapter Adapter, path string) (prompts []string) {
	client, recalls := adapter.(recaller)
	file, _, err := openTranscript(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if recalls {
		_, _ = eachLine(io.LimitReader(file, recallBudget), func(line string) {
			if prompt := client.typed(line); prompt != "" && IsWhole(line) {
				prompts = append(prompts, prompt)
			}
		})
	}
	return prompts
}

func (claude) typed(line string) string {
	if claudeType(line) != "user" {
		return ""
	}
	entry := split(gjson.Parse(line))
	origin := entry.get("origin").Get("kind").Str
	if entry.get("isSidechain").Bool() || entry.get("isMeta").Bool() || entry.get("isCompactSummary").Bool() || (origin != "" && origin != "human") {
		return ""
	}
	prompt := textOf(split(entry.get("message")).get("content"))
	if hasAnyPrefix(prompt, "<command-", "<local-command", "<bash-", "<task-notification>", "<system-reminder>", "[Request interrupted") {
		return ""
	}
	return prompt
}

func (codex) typed(line string) string {
	if !mentionsAny(line, `"user_message"`, `"UserMessage"`) {
		return ""
	}
	switch payload := gjson.Get(line, "payload"); {
	case payload.Get("type").Str == "user_message":
		return payload.Get("message").Str
	case payload.Get("item.type").Str == "UserMessage":
		return textOf(payload.Get("item.content"))
	default:
		return ""
	}
}

// textOf reads a message that is a string or a list of blocks. One that holds a tool's result is no prompt.
func textOf(content gjson.Result) string {
	parts := []string{content.Str}
	for _, item := range items(content) {
		block := split(item)
		if block.text("type") == "tool_result" {
			return ""
		}
		parts = append(parts, block.text("text"))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
