package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Codex is the Codex CLI.
var Codex = &Client{
	release:    release{Program: "codex", Package: "@openai/codex", Version: "0.177.3"},
	protocol:   responsesAPI{},
	configure:  configureCodex,
	permissive: []string{"--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"},
	resumeArgs: []string{"resume", "--last"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat([]string{"exec"}, flags, resume, []string{prompt})
	},
}

func configureCodex(p *Project, modelURL string) []string {
	// This model calls tools directly; the default one wraps them in JavaScript.
	p.writeHome(".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
daemon_updates = false

# Answers the offer of a newer model.
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, modelURL, p.Dir))
	return []string{"SCRIPTED_MODEL_KEY=" + dummyKey}
}

type responsesAPI struct{}

func (responsesAPI) generates(path string) bool { return path == "/v1/responses" }

func (responsesAPI) classify(_ string, body []byte) (Kind, error) {
	var request struct {
		Input []message `json:"input"`
		Text  struct {
			Format *struct{} `json:"format"`
		} `json:"text"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return "", err
	}
	opening, latest := userText(request.Input)
	switch {
	case request.Text.Format != nil:
		return Auxiliary, nil
	case strings.Contains(latest, "CONTEXT CHECKPOINT COMPACTION"):
		return Compaction, nil
	}
	return agentKind(opening), nil
}

func (responsesAPI) respond(w http.ResponseWriter, e exchange) {
	send := func(event, fields string) { sendEvent(w, event, fmt.Sprintf(`{"type":%q,%s}`, event, fields)) }
	send("response.created", fmt.Sprintf(`"response":{"id":"resp_%s"}`, e.id))
	if e.step.Text != "" {
		send("response.output_item.done", fmt.Sprintf(
			`"item":{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`,
			e.id, toJSON(e.step.Text)))
	}
	for i, tool := range e.step.Call.codex {
		send("response.output_item.done", `"item":`+toJSON(newCallItem(fmt.Sprintf("call_%s_%d", e.id, i), tool)))
	}
	send("response.completed", fmt.Sprintf(
		`"response":{"id":"resp_%s","usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		e.id, e.step.Tokens, e.step.Tokens/2, outputTokens, e.step.Tokens+outputTokens))
}

type callItem struct {
	Type      string `json:"type"`
	CallID    string `json:"call_id"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments,omitempty"`
	Input     string `json:"input,omitempty"`
}

func newCallItem(id string, tool toolUse) callItem {
	item := callItem{CallID: id, Namespace: tool.namespace, Name: tool.name}
	if json.Valid([]byte(tool.input)) {
		item.Type, item.Arguments = "function_call", tool.input
	} else {
		item.Type, item.Input = "custom_tool_call", tool.input
	}
	return item
}
