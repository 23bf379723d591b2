package health

import (
	"cmp"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

const assumedWindow = 200_000

// workingWindow starts from the client's rule, and corrects it by what the client was seen to do.
func workingWindow(meter *session.Meter, file session.MeterFile, reading Reading, setting int) agent.Window {
	window := statedWindow(meter, file, reading)
	peak, survived, compactedAt := meter.Peak, meter.Survived, meter.CompactedAt
	if reading.Source == fromMeter {
		peak = reading.Tokens
	}
	if meter.Shown.Size > 0 {
		survived = min(survived, meter.Tokens) // the status line is newer than what an earlier context got away with
	} else if compactedAt == 0 {
		compactedAt, peak, survived = meter.Lesson.CompactedAt, max(peak, meter.Lesson.Outgrew), max(survived, meter.Lesson.Outgrew)
	}
	if setting == 0 && survived <= compactedAt && contradicts(compactedAt, window) {
		return windowCompactingAt(compactedAt, window.Nominal)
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

func statedWindow(meter *session.Meter, file session.MeterFile, reading Reading) agent.Window {
	window := meter.Window
	shown := meter.Shown
	if shown.Size > 0 && shown.Size != window.Size {
		window = shown
	}
	if file.Window > 0 && (reading.Source == fromMeter || window.Size == 0 || window.Source == agent.FromModel) {
		window = agent.Window{Size: file.Window, Nominal: file.Window, Source: agent.FromReported}
	}
	if window.Size == 0 {
		window = agent.Window{Size: assumedWindow, Nominal: assumedWindow, Source: agent.Assumed}
	}
	return window
}

// contradicts reports whether an automatic compaction came well before a
// window's point, or beyond all that one large result could explain.
func contradicts(compactedAt int, window agent.Window) bool {
	const leastCredible = 20_000
	point := cmp.Or(window.CompactAt, window.Size)
	return compactedAt >= leastCredible && (compactedAt < point*8/10 || compactedAt > window.Size*13/10)
}

// windowCompactingAt finds the round size that a client compacts a little below.
// The figure that it gives overshoots its point by the last call's result.
func windowCompactingAt(tokens, nominal int) agent.Window {
	const reserve, round = 33_000, 100_000
	size, point := (tokens+reserve+round/2)/round*round, tokens
	off := size - reserve - tokens
	if off > -20_000 && off < 15_000 {
		point = min(tokens, size-reserve)
	} else {
		size = (tokens + min(tokens/5, reserve) + 5_000) / 10_000 * 10_000
	}
	return agent.Window{Size: size, Nominal: max(size, nominal), CompactAt: point, Source: agent.Learned}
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
	case agent.Learned:
		return "learned from where the client compacted"
	case agent.Inferred:
		return "inferred: the readings outgrew a smaller one"
	default:
		return "assumed; set [health] window if it is wrong"
	}
}
