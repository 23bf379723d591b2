package agent

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/userfile"
)

const (
	geminiWindow    = 1_048_576 // what the client takes an unknown model to have
	geminiThreshold = 0.5       // the share of it at which the client compresses
)

func (gemini) Window(seen Usage, projectDir string, env Env) Window {
	window := Window{Nominal: cmp.Or(ModelWindow(seen.Model), geminiWindow), Source: FromModel}
	share := geminiThreshold
	for _, path := range settingsFiles(geminiHome(env), projectDir, ".gemini", "settings.json") {
		settings, err := userfile.ReadJSON(path)
		if err != nil || !strings.Contains(settings, "compressionThreshold") {
			continue
		}
		if own := gjson.Get(settings, "model.compressionThreshold").Num; own > 0 {
			share, window.Source = min(own, 1), FromClient
		}
	}
	window.Size = max(int(float64(window.Nominal)*share), 1)
	window.CompactAt = window.Size
	return window
}
