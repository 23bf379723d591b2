package codex

import (
	"cmp"
	"strings"

	"github.com/BurntSushi/toml"

	"coco/internal/agent"
	"coco/internal/userfile"
)

const (
	usablePercent  = 95 // of the model's size; this is the window that it reports
	compactPercent = 90
)

func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	window := agent.NominalWindow(seen)
	if window.Source == agent.FromReported {
		window.Nominal = window.Size * 100 / usablePercent
	} else {
		window.Size = window.Nominal * usablePercent / 100
	}
	window.CompactAt = window.Nominal * compactPercent / 100
	limit := compactLimit(projectDir, env)
	if limit > 0 && (window.Size == 0 || limit < window.CompactAt) {
		return agent.Window{Size: limit, Nominal: max(limit, window.Nominal), CompactAt: limit, Source: agent.FromClient}
	}
	return window
}

// compactLimit reads model_auto_compact_token_limit; 0 if it is not set.
func compactLimit(projectDir string, env agent.Env) (limit int) {
	for _, path := range agent.SettingsFiles(configDir(env), projectDir, ".codex", "config.toml") {
		content, err := userfile.Read(path)
		if err != nil || !strings.Contains(content, "model_auto_compact_token_limit") || userfile.CheckNesting(path, content) != nil {
			continue
		}
		var settings struct {
			Limit int `toml:"model_auto_compact_token_limit"`
		}
		if _, err := toml.Decode(content, &settings); err == nil && settings.Limit > 0 {
			limit = settings.Limit
		}
	}
	return limit
}

func configDir(env agent.Env) string { return cmp.Or(env("CODEX_HOME"), agent.InHome(env, ".codex")) }
