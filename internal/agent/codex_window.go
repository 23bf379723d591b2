package agent

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"coco/internal/userfile"
)

const (
	codexUsablePercent  = 95 // of the model's size; this is the window that it reports
	codexCompactPercent = 90
)

func (codex) Window(seen Usage, projectDir string, env Env) Window {
	window := nominalWindow(seen)
	if window.Source == FromReported {
		window.Nominal = window.Size * 100 / codexUsablePercent
	} else {
		window.Size = window.Nominal * codexUsablePercent / 100
	}
	window.CompactAt = window.Nominal * codexCompactPercent / 100
	if limit := codexCompactLimit(projectDir, env); limit > 0 && (window.Size == 0 || limit < window.CompactAt) {
		return Window{Size: limit, Nominal: max(limit, window.Nominal), CompactAt: limit, Source: FromClient}
	}
	return window
}

// codexCompactLimit reads model_auto_compact_token_limit; 0 if it is not set.
func codexCompactLimit(projectDir string, env Env) (limit int) {
	for _, path := range settingsFiles(codexHome(env), projectDir, ".codex", "config.toml") {
		content, _, err := userfile.Read(path)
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

func codexHome(env Env) string { return cmp.Or(env("CODEX_HOME"), inHome(env, ".codex")) }

// settingsFiles lists a client's settings for the user and then for the project.
func settingsFiles(userDir, projectDir, folder, name string) []string {
	var paths []string
	if userDir != "" {
		paths = append(paths, filepath.Join(userDir, name))
	}
	if projectDir != "" {
		paths = append(paths, filepath.Join(projectDir, folder, name))
	}
	return paths
}
