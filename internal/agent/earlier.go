package agent

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent/rawjson"
)

// recallBudget is how much of a transcript's start is searched for prompts.
const recallBudget = 16 << 20

// EarlierPrompts returns what the person typed near the start of a transcript,
// oldest first. A transcript that cannot be read has none.
func EarlierPrompts(adapter Adapter, path string) (prompts []string) {
	file, _, err := openTranscript(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = eachLine(io.LimitReader(file, recallBudget), func(line string) {
		if prompt := adapter.Typed(line); prompt != "" && rawjson.IsWhole(line) {
			prompts = append(prompts, prompt)
		}
	})
	return prompts
}

// TextOf reads a message that is a string or a list of blocks. One that holds a tool's result is no prompt.
func TextOf(content gjson.Result) string {
	parts := []string{content.Str}
	for _, item := range rawjson.Items(content) {
		block := rawjson.Split(item)
		if block.Text("type") == "tool_result" {
			return ""
		}
		parts = append(parts, block.Text("text"))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
