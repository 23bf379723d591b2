package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Gemini is the Gemini CLI.
var Gemini = &Client{
	release:    release{Program: "gemini", Package: "@google/gemini-cli", Version: "0.72.0"},
	protocol:   geminiAPI{},
	configure:  configureGemini,
	permissive: []string{"--yolo"},
	resumeArgs: []string{"--resume", "latest"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat(flags, resume, []string{"-p", prompt})
	},
}

func configureGemini(p *Project, modelURL string) []string {
	// A fixed model spares a routing request before each prompt.
	p.writeHome(".gemini/settings.json", `{
  "model": {"name": "gemini-2.5-pro"},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false}
}
`)
	p.writeHome(".gemini/trustedFolders.json", toJSON(map[string]string{p.Dir: "TRUST_FOLDER"}))
	return []string{"GEMINI_API_KEY=" + dummyKey, "GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_CLI_NO_RELAUNCH=true"}
}

type geminiAPI struct{}

func (geminiAPI) streams(path string) bool { return strings.HasSuffix(path, ":streamGenerateContent") }

func (api geminiAPI) generates(path string) bool {
	return api.streams(path) || strings.HasSuffix(path, ":generateContent")
}

func (api geminiAPI) classify(path string, body []byte) (Kind, error) {
	var request struct {
		Contents []message `json:"contents"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return "", err
	}
	opening, latest := userText(request.Contents)
	switch {
	case api.streams(path):
		return agentKind(opening), nil
	case strings.Contains(latest, "<state_snapshot>"):
		return Compaction, nil
	}
	return Auxiliary, nil
}

func (api geminiAPI) respond(w http.ResponseWriter, e exchange) {
	var parts []string
	if text := e.step.Text; text != "" {
		if e.request.Kind == Compaction {
			text = "<state_snapshot>" + text + "</state_snapshot>"
		}
		parts = append(parts, `{"text":`+toJSON(text)+`}`)
	}
	tools := e.step.Call.gemini
	if e.request.Kind == SubAgent && len(tools) == 0 {
		// Text alone does not end a sub-agent's work here, as it does elsewhere.
		tools = []toolUse{{name: "complete_task", input: `{"result":{"response":` + toJSON(e.step.Text) + `}}`}}
	}
	for _, tool := range tools {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool.name, toJSON(json.RawMessage(tool.input))))
	}
	usage := fmt.Sprintf(`{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}`,
		e.step.Tokens, e.step.Tokens/2, outputTokens, e.step.Tokens+outputTokens)
	answer := fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":%s}`,
		strings.Join(parts, ","), usage)
	if api.streams(e.path) {
		sendEvent(w, "", answer)
	} else {
		sendJSON(w, answer)
	}
}
