package rig

import (
	"fmt"
	"slices"
)

// chatModel has a window of 200,000 tokens in each of these clients.
const chatModel = "scripted-1"

// recentNode runs the clients that the machine's own Node may be too old for.
var recentNode = release{Program: "node", Package: "node", Version: "24.21.0"}

// OpenCode is the OpenCode CLI.
var OpenCode = &Client{
	release:    release{Program: "opencode", Package: "opencode-ai", Version: "1.19.5"},
	protocol:   chatAPI{func(call Call) []toolUse { return call.opencode }},
	configure:  configureOpenCode,
	resumeArgs: []string{"--continue"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat([]string{"run"}, flags, resume, []string{prompt})
	},
}

func configureOpenCode(p *Project, modelURL string) []string {
	p.writeHome(".config/opencode/opencode.json", fmt.Sprintf(`{
  "model": "scripted/%[1]s", "enabled_providers": ["scripted"], "autoupdate": false, "share": "disabled",
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%[2]s/v1", "apiKey": %[3]q},
    "models": {%[1]q: {"limit": {"context": 200000, "output": 32000}}}
  }}
}
`, chatModel, modelURL, dummyKey))
	return []string{
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"npm_config_registry=" + modelURL + "/npm/", // plugins wait for its npm step, which a 404 ends at once
	}
}

// Qwen is Qwen Code.
var Qwen = &Client{
	release:    release{Program: "qwen", Package: "@qwen-code/qwen-code", Version: "0.24.4"},
	runtime:    recentNode,
	protocol:   chatAPI{func(call Call) []toolUse { return call.qwen }},
	configure:  configureQwen,
	permissive: []string{"--yolo"},
	resumeArgs: []string{"--continue"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat(flags, resume, []string{"-p", prompt})
	},
}

func configureQwen(p *Project, modelURL string) []string {
	p.writeHome(".qwen/settings.json", `{
  "model": {"name": "`+chatModel+`"},
  "security": {"auth": {"selectedType": "openai"}},
  "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "ui": {"enableFollowupSuggestions": false},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false}
}
`)
	return []string{"OPENAI_API_KEY=" + dummyKey, "OPENAI_BASE_URL=" + modelURL + "/v1", "OPENAI_MODEL=" + chatModel}
}

// Pi is the pi coding agent.
var Pi = &Client{
	release:    release{Program: "pi", Package: "@earendil-works/pi-coding-agent", Version: "1.10.0"},
	runtime:    recentNode,
	protocol:   chatAPI{func(call Call) []toolUse { return call.pi }},
	configure:  configurePi,
	resumeArgs: []string{"--continue"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat(flags, resume, []string{"-p", prompt})
	},
}

func configurePi(p *Project, modelURL string) []string {
	p.writeHome(".pi/agent/models.json", fmt.Sprintf(`{"providers": {"scripted": {
  "baseUrl": "%s/v1", "api": "openai-completions", "apiKey": %q,
  "models": [{"id": %q, "contextWindow": 200000, "maxTokens": 32000}]
}}}
`, modelURL, dummyKey, chatModel))
	// With its usual 20,000 tokens kept, a scripted history would have nothing to compact.
	p.writeHome(".pi/agent/settings.json", `{"defaultProvider": "scripted", "defaultModel": "`+chatModel+`", "compaction": {"keepRecentTokens": 10}}`)
	p.writeHome(".pi/agent/trust.json", toJSON(map[string]bool{p.Dir: true}))
	return []string{"PI_OFFLINE=1"}
}
