package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
	"coco/internal/userfile"
)

// overrides are what the person has set that moves the client's window.
type overrides struct {
	window        int // 0 is "auto"
	percent       float64
	replyRoom     int
	neverCompacts bool
}

// readOverrides goes from the weakest source to the strongest.
func readOverrides(model, projectDir string, env agent.Env) overrides {
	own := overrides{replyRoom: replyRoom}
	flags := clientFlags(env("CLAUDE_PID"))
	for _, path := range settingsFiles(projectDir, env) {
		own.takeSettings(settingsIn(path), model)
	}
	given := flagValue(flags, "--settings")
	if strings.HasPrefix(given, "{") {
		own.takeSettings(given, model)
	} else if given != "" {
		own.takeSettings(settingsIn(agent.Absolute(projectDir, given)[0]), model)
	}
	given = flagValue(flags, "--autocompact")
	if given != "" {
		own.window = tokensIn(given)
		if own.window <= 1000 { // the flag takes a small number for thousands
			own.window *= 1000
		}
	}
	window := tokensIn(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW"))
	if window > 0 {
		own.window = max(window, leastWindow)
	}
	if percent, err := strconv.ParseFloat(env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64); err == nil && percent > 0 && percent <= 100 {
		own.percent = percent
	}
	room := tokensIn(env("CLAUDE_CODE_MAX_OUTPUT_TOKENS"))
	if room > 0 {
		own.replyRoom = min(room, replyRoom)
	}
	own.neverCompacts = own.neverCompacts || agent.IsOn(env("DISABLE_AUTO_COMPACT")) || agent.IsOn(env("DISABLE_COMPACT"))
	return own
}

// settingsIn reads a settings file if it has a key of interest. This runs on every call, and few do.
func settingsIn(path string) string {
	data, _ := userfile.ReadBytes(path)
	if !bytes.Contains(data, []byte("autoCompact")) {
		return ""
	}
	settings, _ := userfile.ReadJSON(path)
	return settings
}

func (o *overrides) takeSettings(text, model string) {
	settings, _ := rawjson.Object(text)
	o.takeWindow(settings.Get("autoCompactWindow"))
	for _, entry := range settings.In("modelSettings") {
		if namesModel(entry.Key, model) {
			o.takeWindow(gjson.Get(entry.Raw, "autoCompactWindow"))
		}
	}
	enabled := settings.Get("autoCompactEnabled")
	if enabled.Exists() {
		o.neverCompacts = !enabled.Bool()
	}
}

func (o *overrides) takeWindow(value gjson.Result) {
	window := rawjson.Count(value)
	if value.Str == "auto" || (window >= leastWindow && window <= largeWindow) {
		o.window = window
	}
}

// namesModel reports whether a key is a model's name, less its date or suffix, or its family's alias.
func namesModel(key, model string) bool {
	key = strings.TrimSuffix(key, "[1m]")
	if key == "opus" || key == "sonnet" || key == "haiku" {
		return strings.Contains(model, key+"-5")
	}
	_, rest, found := strings.Cut(model, key)
	return found && (rest == "" || text.HasAnyPrefix(rest, "[", "-20", "-v", "@"))
}

// tokensIn reads 300000, 300k or 0.5m, and gives 0 for anything else.
func tokensIn(text string) int {
	if text == "" {
		return 0
	}
	exponents := strings.NewReplacer("k", "e3", "m", "e6")
	tokens, err := strconv.ParseFloat(exponents.Replace(strings.ToLower(strings.TrimSpace(text))), 64)
	if err != nil || !(tokens > 0 && tokens < 5e8) {
		return 0
	}
	return int(tokens)
}

// clientFlags are the arguments of the running client, which only Linux shows this cheaply.
func clientFlags(pid string) []string {
	if _, err := strconv.Atoi(pid); err != nil {
		return nil
	}
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return strings.Split(string(line), "\x00")
}

func flagValue(flags []string, name string) (value string) {
	for i, flag := range flags {
		if flag == "--" {
			break
		}
		if attached, found := strings.CutPrefix(flag, name+"="); found {
			value = attached
		} else if flag == name && i+1 < len(flags) {
			value = flags[i+1]
		}
	}
	return value
}

// settingsFiles lists the client's settings, weakest first.
func settingsFiles(projectDir string, env agent.Env) []string {
	var paths []string
	dir := configDir(env)
	if dir != "" {
		paths = append(paths, filepath.Join(dir, "settings.json"))
	}
	if projectDir != "" {
		paths = append(paths, filepath.Join(projectDir, ".claude", "settings.json"), filepath.Join(projectDir, ".claude", "settings.local.json"))
	}
	return paths
}

func configDir(env agent.Env) string {
	dir := env("CLAUDE_CONFIG_DIR")
	if dir != "" {
		return dir
	}
	return agent.InHome(env, ".claude")
}
