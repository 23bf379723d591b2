package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/userfile"
)

const (
	usualWindow    = 1_048_576 // what the client takes an unknown model to have
	usualThreshold = 0.5       // the share of it at which the client compresses
)

func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	window := agent.Window{Nominal: cmp.Or(agent.ModelWindow(seen.Model), usualWindow), Source: agent.FromModel}
	share := usualThreshold
	for _, path := range agent.SettingsFiles(configDir(env), projectDir, ".gemini", "settings.json") {
		settings, err := userfile.ReadJSON(path)
		if err != nil || !strings.Contains(settings, "compressionThreshold") {
			continue
		}
		own := gjson.Get(settings, "model.compressionThreshold").Num
		if own > 0 {
			share, window.Source = min(own, 1), agent.FromClient
		}
	}
	window.Size = max(int(float64(window.Nominal)*share), 1)
	window.CompactAt = window.Size
	return window
}
