// Package opencode is the adapter for OpenCode, whose plugin sends coco's own events.
package opencode

import (
	"cmp"
	_ "embed" // for the plugin
	"path/filepath"
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/connect"
	"coco/internal/agent/rawjson"
)

//go:embed plugin.js
var plugin string

// Adapter implements agent.Adapter.
type Adapter struct{ connect.Adapter }

func (Adapter) Name() string  { return "opencode" }
func (Adapter) Title() string { return "OpenCode" }

// Caller gets the session from the plugin.
func (Adapter) Caller(env agent.Env) (string, bool) {
	return env("OPENCODE_SESSION_ID"), env("OPENCODE") == "1"
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"opencode", "--prompt=" + prompt} }

// Decode adds what the client's tools mean, which the plugin leaves to it.
func (a Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := a.Adapter.Decode(payload, env)
	event.Prompt = asTyped(event.Prompt)
	for i, call := range event.Calls {
		event.Calls[i] = described(call, event.Dir)
	}
	return event
}

// asTyped takes off the quotes that `opencode run` puts round an argument with spaces.
func asTyped(prompt string) string {
	inside, opens := strings.CutPrefix(prompt, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return prompt
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

// Setup is what the installer must know.
func (a Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: a.Name(), Title: a.Title(),
		Programs: []string{"opencode"}, ProjectSigns: []string{".opencode", "opencode.json", "opencode.jsonc"}, HomeSign: ".config/opencode",
		SharedFile: ".opencode/plugins/coco.js", SkillsDir: ".agents/skills", OwnSkillsDir: ".opencode/skills",
		Commands: agent.AsMarkdownIn("commands"),
		User: func(env agent.Env) agent.UserPlace {
			config := cmp.Or(env("XDG_CONFIG_HOME"), agent.InHome(env, ".config"))
			return agent.UserPlaceIn(filepath.Join(config, "opencode"), "plugins/coco.js")
		},
		Plugin:       func(binary string) string { return connect.Plugin(a.Name(), binary, plugin) },
		CountsTokens: true,
		TestPayload:  connect.StartPayload,
	}
}
