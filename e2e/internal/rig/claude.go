package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Claude is Claude Code.
var Claude = &Client{
	release:    release{Program: "claude", Package: "@anthropic-ai/claude-code", Version: "2.1.358"},
	protocol:   messagesAPI{},
	configure:  configureClaude,
	permissive: []string{"--allowedTools", "Bash,Read,Edit,Write,Agent"},
	resumeArgs: []string{"--continue"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		// The prompt goes first, or --allowedTools would take it for a tool.
		return slices.Concat([]string{"-p", prompt}, flags, resume)
	},
}

func configureClaude(p *Project, modelURL string) []string {
	// These answer the first-run dialogs. A key is known by its last 20 characters.
	p.writeHome(".claude/.claude.json", fmt.Sprintf(`{
  "hasCompletedOnboarding": true,
  "theme": "dark",
  "customApiKeyResponses": {"approved": [%q], "rejected": []},
  "projects": {%s: {"hasTrustDialogAccepted": true}}
}
`, dummyKey[len(dummyKey)-20:], toJSON(p.Dir)))
	return []string{
		"CLAUDE_CONFIG_DIR=" + p.Home + "/.claude",
		"ANTHROPIC_API_KEY=" + dummyKey,
		"ANTHROPIC_BASE_URL=" + modelURL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
}

type messagesAPI struct{}

type messagesRequest struct {
	Model    string            `json:"model"`
	Stream   bool              `json:"stream"`
	Tools    []json.RawMessage `json:"tools"`
	Messages []message         `json:"messages"`
}

func (messagesAPI) generates(path string) bool { return path == "/v1/messages" }

func (messagesAPI) classify(_ string, body []byte) (Kind, error) {
	var request messagesRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return "", err
	}
	opening, latest := userText(request.Messages)
	switch {
	case strings.Contains(latest, "detailed summary of") && (strings.Contains(latest, "<summary>") || strings.Contains(latest, "being compacted")):
		return Compaction, nil
	case len(request.Tools) == 0 || strings.Contains(latest, "[SUGGESTION MODE"):
		return Auxiliary, nil
	}
	return agentKind(opening), nil
}

func (messagesAPI) respond(w http.ResponseWriter, e exchange) {
	var request messagesRequest
	_ = json.Unmarshal(e.request.Body, &request) // classify has decoded it once already
	stop := "end_turn"
	if len(e.step.Call.claude) > 0 {
		stop = "tool_use"
	}
	// Most input is reported as cached, as in a real session.
	cached := e.step.Tokens * 9 / 10
	usage := fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":0,"cache_read_input_tokens":%d,"output_tokens":%d}`,
		e.step.Tokens-cached, cached, outputTokens)
	envelope := func(content, stopReason string) string {
		return fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[%s],"stop_reason":%s,"usage":%s}`,
			e.id, request.Model, content, stopReason, usage)
	}
	blocks := contentBlocks(e)
	if !request.Stream {
		var whole []string
		for _, block := range blocks {
			whole = append(whole, block.whole)
		}
		sendJSON(w, envelope(strings.Join(whole, ","), toJSON(stop)))
		return
	}

	send := func(event, fields string) { sendEvent(w, event, fmt.Sprintf(`{"type":%q%s}`, event, fields)) }
	w.Header().Set("Request-Id", "req_"+e.id)
	send("message_start", `,"message":`+envelope("", "null"))
	for i, block := range blocks {
		send("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, i, block.empty))
		send("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":%s`, i, block.delta))
		send("content_block_stop", fmt.Sprintf(`,"index":%d`, i))
	}
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":%s`, stop, usage))
	send("message_stop", "")
}

// contentBlock is sent whole, or streamed as an empty block and a delta.
type contentBlock struct{ whole, empty, delta string }

var planPath = regexp.MustCompile(`/\S+/plans/[\w-]+\.md`)

func contentBlocks(e exchange) []contentBlock {
	var blocks []contentBlock
	if text := e.step.Text; text != "" {
		if e.request.Kind == Compaction {
			text = "<summary>" + text + "</summary>"
		}
		blocks = append(blocks, contentBlock{
			whole: `{"type":"text","text":` + toJSON(text) + `}`,
			empty: `{"type":"text","text":""}`,
			delta: `{"type":"text_delta","text":` + toJSON(text) + `}`,
		})
	}
	for i, tool := range e.step.Call.claude {
		input := tool.input
		if strings.Contains(input, PlanFile) {
			input = strings.ReplaceAll(input, PlanFile, planPath.FindString(e.request.Text()))
		}
		head := fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s_%d","name":%q,"input":`, e.id, i, tool.name)
		blocks = append(blocks, contentBlock{
			whole: head + input + `}`,
			empty: head + `{}}`,
			delta: `{"type":"input_json_delta","partial_json":` + toJSON(input) + `}`,
		})
	}
	return blocks
}
