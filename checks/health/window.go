package health

import (
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

const assumedWindow = 200_000

func workingWindow(meter *session.Meter, file session.MeterFile, reading Reading, setting int) agent.Window {
	window := meter.Window
	if shown := meter.Shown; shown.Size > 0 && shown.Size != window.Size {
		window = shown
	}
	peak := meter.Peak
	if reading.Source == fromMeter {
		peak = reading.Tokens
	}
	if file.Window > 0 && (reading.Source == fromMeter || window.Size == 0 || window.Source == agent.FromModel) {
		window = agent.Window{Size: file.Window, Nominal: file.Window, Source: agent.FromReported}
	}
	if window.Size == 0 {
		window = agent.Window{Size: assumedWindow, Nominal: assumedWindow, Source: agent.Assumed}
	}
	survived := meter.Survived
	if meter.Shown.Size > 0 {
		survived = min(survived, meter.Tokens) // the status line is newer than what an earlier context got away with
	}
	if survived > window.CompactAt {
		window.CompactAt = 0 // the client went past it
	}
	switch {
	case setting > 0:
		// Someone who sets a larger window knows that the client's rule does not apply.
		if setting > window.Size && window.Source != agent.FromClient {
			window.CompactAt = 0
		}
		window.Size, window.Source = setting, agent.FromSetting
	case survived > window.Size || peak > window.Nominal:
		size := nextKnownSize(peak)
		if peak <= window.Nominal && window.Nominal < size*11/10 {
			size = window.Nominal
		}
		window = agent.Window{Size: size, Nominal: max(size, window.Nominal), Source: agent.Inferred}
	}
	return window
}

func nextKnownSize(tokens int) int {
	for _, size := range [...]int{32_768, 131_072, 200_000, 400_000, 1_000_000} {
		if tokens <= size {
			return size
		}
	}
	const million = 1_000_000
	return (tokens/million + 1) * million
}

// WindowOrigin says in words how the window's size is known.
func (g Gauge) WindowOrigin() string {
	source := g.Window.Source
	if g.Window.Nominal > g.Window.Size && (source == agent.FromReported || source == agent.FromModel) {
		return "the client works to this much of the model's " + text.Number(g.Window.Nominal)
	}
	switch source {
	case agent.FromSetting:
		return "your setting"
	case agent.FromClient:
		return "the client's own figure"
	case agent.FromReported:
		return "reported by the client"
	case agent.FromModel:
		return "the model's size"
	case agent.Inferred:
		return "inferred: the readings outgrew a smaller one"
	default:
		return "assumed; set [health] window if it is wrong"
	}
}
