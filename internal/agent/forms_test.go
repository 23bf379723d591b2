package agent_test

import (
	"strconv"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/registry"
)

const geminiDocument = `{
  "sessionId": "s",
  "projectHash": "0",
  "messages": [
    {"id": "1", "type": "user", "content": "Add the export"},
    {"id": "2", "type": "gemini", "content": "Added.", "tokens": {"input": 900}}
  ],
  "summary": "An export"
}`

func TestEveryFormOfATranscriptTellsTheSame(t *testing.T) {
	rollout := `{"type":"session_meta","payload":{"id":"s","cwd":"/p"}}` + "\n" + codexTyped(1, "Add the export") + "\n" +
		codexEvent(2, `"type":"token_count","info":{"last_token_usage":{"input_tokens":900}}`) + "\n" + codexEvent(3, `"type":"agent_message","message":"Added."`)
	for name, transcript := range map[string]string{
		"codex, compressed":               zstdOf(rollout),
		"codex, compressed in two frames": zstdOf(rollout[:70]) + zstdOf(rollout[70:]),
		"gemini, one document":            geminiDocument,
		"gemini, one document on a line":  strings.ReplaceAll(geminiDocument, "\n", ""),
		"pi, with no ids": `{"type":"session","id":"s","cwd":"/p"}
{"type":"message","timestamp":"2026-01-02T10:00:00Z","message":{"role":"user","content":"Add the export"}}
{"type":"message","timestamp":"2026-01-02T10:00:01Z","message":{"role":"assistant","content":[{"type":"text","text":"Added."}],"usage":{"input":900},"stopReason":"stop"}}`,
		"copilot, with nudges and a last count": `{"type":"session.start","data":{"sessionId":"s"}}
{"type":"user.message","data":{"content":"Add the export"}}
{"type":"user.message","data":{"content":"","transformedContent":"Carry on.","attachments":[]}}
{"type":"user.message","data":{"content":"Carry on.","isAutopilotContinuation":true}}
{"type":"assistant.message","data":{"content":"Added."}}
{"type":"session.shutdown","data":{"currentTokens":900}}`,
		"claude, with bookkeeping of a later version": `{"type":"a-later-latch","sessionId":"s"}
{"type":"user","uuid":"u","message":{"content":"Add the export"}}
{"type":"attribution-snapshot","messageId":"u"}
{"type":"assistant","message":{"content":"Added.","usage":{"input_tokens":900}}}`,
	} {
		events, streamed := replay(t, transcript)
		same(t, name, talkOf(events), "Add the export|900|Added.")
		client, _, _ := strings.Cut(name, ",")
		same(t, name, streamed, agent.Streamed{Adapter: must(registry.Named(client))})
	}
}

func talkOf(events []agent.Event) string {
	var talk []string
	for _, event := range events {
		switch {
		case event.Kind == agent.Prompt && !event.Machine:
			talk = append(talk, event.Prompt)
		case event.Usage.Tokens > 0:
			talk = append(talk, strconv.Itoa(event.Usage.Tokens))
		case event.Answer != "":
			talk = append(talk, event.Answer)
		}
	}
	return strings.Join(talk, "|")
}

func TestAFormThatIsCutOffSaysSo(t *testing.T) {
	half, _, _ := strings.Cut(geminiDocument, "Added")
	events, streamed := replay(t, half)
	same(t, "the talk of half a document", talkOf(events), "Add the export")
	same(t, "it is cut", streamed.Cut, true)
	compressed := zstdOf(usageRow(1, 0))
	if _, err := registry.Replay(strings.NewReader(compressed[:len(compressed)/2]), func(agent.Adapter, agent.Event) {}); err == nil {
		t.Error("half a zstd file gave no error")
	}
}
