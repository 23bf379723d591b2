// Package pi is the adapter for the pi coding agent, whose extension sends coco's own events.
package pi

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/connect"
	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

// Adapter implements agent.Adapter.
type Adapter struct{ connect.Adapter }

func (Adapter) Name() string  { return "pi" }
func (Adapter) Title() string { return "pi" }

func (Adapter) Caller(env agent.Env) (string, bool) {
	return env("PI_SESSION_ID"), agent.IsOn(env("PI_CODING_AGENT"))
}

// StartArgs keeps a prompt that begins with a dash from being read as a flag.
func (Adapter) StartArgs(prompt string) []string { return []string{"pi", "--", prompt} }

// Decode adds the transcript, and what a result's words say of how the call ended.
func (a Adapter) Decode(payload rawjson.Fields, env agent.Env) agent.Event {
	event := a.Adapter.Decode(payload, env)
	event.Transcript = payload.Text("transcript_path")
	for i, call := range event.Calls {
		event.Calls[i] = judged(call)
	}
	return event
}

// judged reads the line that the client puts last in a command's failure.
func judged(call agent.Call) agent.Call {
	if call.Outcome != agent.Failed {
		return call
	}
	output, figure := agent.CutLastLine(call.Output, "Command exited with code ")
	code, _ := strconv.Atoi(figure)
	switch {
	case code != 0:
		call.Output = output
		return call.Exited(code)
	case strings.HasSuffix(call.Output, "Command aborted"), call.Output == "Operation aborted":
		call.Outcome = agent.Stopped
	}
	return call
}

// usualReserve is the room at which the client compacts.
const usualReserve = 16_384

// Window looks a transcript's model up in the user's own list, as no row has its size.
func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	if seen.Window == 0 && seen.Model != "" {
		seen.Window = listedWindow(seen.Model, env)
	}
	reserve, compacts := usualReserve, true
	for _, path := range agent.SettingsFiles(configDir(env), projectDir, ".pi", "settings.json") {
		settings, _ := userfile.ReadJSON(path)
		compaction := gjson.Get(settings, "compaction")
		reserve = cmp.Or(rawjson.Count(compaction.Get("reserveTokens")), reserve)
		if enabled := compaction.Get("enabled"); enabled.Exists() {
			compacts = enabled.Bool()
		}
	}
	window := agent.NominalWindow(seen)
	if !compacts {
		return window
	}
	return window.CompactingAt(window.Size - reserve)
}

func listedWindow(model string, env agent.Env) int {
	list, _ := userfile.ReadJSON(filepath.Join(configDir(env), "models.json"))
	for _, listed := range gjson.Get(list, "providers.@values.#.models|@flatten").Array() {
		if listed.Get("id").Str == model {
			return rawjson.Count(listed.Get("contextWindow"))
		}
	}
	return 0
}

func configDir(env agent.Env) string {
	return cmp.Or(env("PI_CODING_AGENT_DIR"), agent.InHome(env, ".pi/agent"))
}
