// Package health measures how full the context is.
//
// Measure turns a session's facts into a Gauge. The hard part is the window:
// clients compact long before the model's nominal size, so the gauge runs
// against the size that the client works to, and says how it knows that size.
package health

import (
	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/session"
)

// Level is how full the context is.
type Level string

// The levels.
const (
	Unknown  Level = "unknown"
	OK       Level = "ok"
	Advisory Level = "advisory"
	Critical Level = "critical"
)

// Where a client's compaction point is known, the notices come no later than
// these shares of it.
const (
	advisoryShareOfCompaction = 0.8
	criticalShareOfCompaction = 0.9
)

// Gauge is one measurement.
type Gauge struct {
	Reading
	Window     agent.Window
	Level      Level
	AdvisoryAt int // tokens
	CriticalAt int
	// OverLimit is set when the reading has passed the user's max_tokens.
	OverLimit bool
	// Growth is tokens per tool call over the recent calls; 0 if unknown.
	Growth int
}

// Measure reads the gauge. file is CocoPlus's meter file, zero without one.
func Measure(meter *session.Meter, file session.MeterFile, settings config.Health) Gauge {
	gauge := Gauge{Reading: read(meter, file), Growth: growth(meter.Trend)}
	gauge.Window = workingWindow(meter, file, gauge.Reading, settings.Window)
	if gauge.Estimated() && gauge.Utilization() < 0.01 {
		gauge.Reading = Reading{} // hooks see too little of a young session to call it empty
	}
	gauge.AdvisoryAt = threshold(gauge.Window, settings.WarnThreshold, advisoryShareOfCompaction)
	gauge.CriticalAt = threshold(gauge.Window, settings.CriticalThreshold, criticalShareOfCompaction)
	gauge.OverLimit = settings.MaxTokens > 0 && gauge.Tokens >= settings.MaxTokens
	switch {
	case gauge.Tokens == 0:
		gauge.Level = Unknown
	case gauge.Tokens >= gauge.CriticalAt:
		gauge.Level = Critical
	case gauge.Tokens >= gauge.AdvisoryAt || gauge.OverLimit:
		gauge.Level = Advisory
	default:
		gauge.Level = OK
	}
	return gauge
}

func threshold(window agent.Window, shareOfWindow, shareOfCompaction float64) int {
	tokens := float64(window.Size) * shareOfWindow
	if window.CompactAt > 0 {
		tokens = min(tokens, float64(window.CompactAt)*shareOfCompaction)
	}
	return int(tokens + 0.5)
}

// Utilization is the share of the window in use, at most 1.
func (g Gauge) Utilization() float64 { return min(float64(g.Tokens)/float64(g.Window.Size), 1) }

// CompactionDue reports whether the client should compact before its next request.
func (g Gauge) CompactionDue() bool {
	return g.Tokens >= g.Window.Size || (g.Window.CompactAt > 0 && g.Tokens >= g.Window.CompactAt)
}

// CallsUntil forecasts the tool calls left before the reading reaches a figure.
func (g Gauge) CallsUntil(tokens int) (calls int, known bool) {
	switch {
	case tokens == 0 || g.Tokens == 0:
		return 0, false
	case g.Tokens >= tokens:
		return 0, true
	case g.Growth == 0:
		return 0, false
	default:
		return (tokens - g.Tokens + g.Growth - 1) / g.Growth, true
	}
}

func growth(trend [][2]int) int {
	if len(trend) < 2 {
		return 0
	}
	first, last := trend[0], trend[len(trend)-1]
	calls := last[0] - first[0]
	if calls > 0 {
		return max((last[1]-first[1])/calls, 0)
	}
	return 0
}
