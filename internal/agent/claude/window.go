package claude

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

const (
	claudeStandardWindow = 200_000
	claudeLeastWindow    = 100_000 // it raises a smaller override to this
	claudeAutoWindow     = 400_000 // what the client works to on a larger model
	claudeReserve        = 33_000  // it compacts this far below its working window
	claudeReplyRoom      = 20_000  // a percentage override counts from this far below
	// claudeLastFullWindow is the newest client known to use a large model's whole window.
	claudeLastFullWindow = "2.1.296"
)

func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	window := agent.NominalWindow(seen)
	if seen.Window == 0 && agent.IsOn(env("CLAUDE_CODE_DISABLE_1M_CONTEXT")) {
		window = agent.Window{Size: claudeStandardWindow, Nominal: claudeStandardWindow, Source: agent.FromClient}
	}
	own := readClaudeOverrides(projectDir, env)
	switch {
	case own.neverCompacts:
		return window
	case own.window > 0 && (window.Size == 0 || own.window <= window.Size):
		window.Size, window.Nominal, window.Source = own.window, max(own.window, window.Nominal), agent.FromClient
	case window.Size == 0, own.percent == 0 && strings.Contains(seen.Model, "sonnet-4-5"): // compacts only when the API refuses
		return window
	case own.window == 0 && own.percent == 0 && claudeNarrows(seen):
		window.Size = min(window.Size, claudeAutoWindow)
	}
	window.CompactAt = max(window.Size-claudeReserve, 0)
	if own.percent > 0 {
		window.CompactAt = min(window.CompactAt, int(float64(window.Size-claudeReplyRoom)*own.percent/100))
	}
	return window
}

// claudeNarrows errs towards the smaller window: readings that outgrow it
// correct it, whereas a window too large would never warn.
func claudeNarrows(seen agent.Usage) bool {
	return seen.ClientVersion == "" || agent.CompareVersions(seen.ClientVersion, claudeLastFullWindow) > 0
}

type claudeOverrides struct {
	window        int
	percent       float64
	neverCompacts bool
}

func readClaudeOverrides(projectDir string, env agent.Env) claudeOverrides {
	var own claudeOverrides
	for _, path := range settingsFiles(projectDir, env) {
		// This runs on every call, and few people set these keys.
		if data, _ := userfile.ReadBytes(path); !bytes.Contains(data, []byte("autoCompact")) {
			continue
		}
		settings, _ := userfile.ReadJSON(path)
		if window := rawjson.Count(gjson.Get(settings, "autoCompactWindow")); window > 0 {
			own.window = window
		}
		if enabled := gjson.Get(settings, "autoCompactEnabled"); enabled.Exists() {
			own.neverCompacts = !enabled.Bool()
		}
	}
	if window, err := strconv.Atoi(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); err == nil && window > 0 {
		own.window = window
	}
	if percent, err := strconv.ParseFloat(env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64); err == nil && percent > 0 && percent <= 100 {
		own.percent = percent
	}
	if own.window > 0 {
		own.window = max(own.window, claudeLeastWindow)
	}
	own.neverCompacts = own.neverCompacts || agent.IsOn(env("DISABLE_AUTO_COMPACT")) || agent.IsOn(env("DISABLE_COMPACT"))
	return own
}

// settingsFiles lists the client's settings, weakest first.
func settingsFiles(projectDir string, env agent.Env) []string {
	var paths []string
	if dir := configDir(env); dir != "" {
		paths = append(paths, filepath.Join(dir, "settings.json"))
	}
	if projectDir != "" {
		paths = append(paths, filepath.Join(projectDir, ".claude", "settings.json"), filepath.Join(projectDir, ".claude", "settings.local.json"))
	}
	return paths
}

func configDir(env agent.Env) string {
	if dir := env("CLAUDE_CONFIG_DIR"); dir != "" {
		return dir
	}
	return agent.InHome(env, ".claude")
}
