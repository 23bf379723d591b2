package app

import (
	"math"
	"strings"

	"coco/checks/health"
	"coco/internal/app/screen"
	"coco/internal/text"
)

const gaugeCells = 20

func (r healthReport) print(out *screen.Screen) {
	out.Field("Session", "%s", r.subject)
	r.printContext(out)
	r.printWindow(out)
	out.Field("Notices", "%s", thresholdsLine(r.gauge))
	if r.gauge.Growth > 0 {
		out.Field("Growth", "%s per call", text.Count(r.gauge.Growth, "token"))
	}
	ahead := forecast(r.gauge)
	if ahead != "" {
		out.Field("", "%s", ahead)
	}
	if r.assessment != nil && r.gauge.Level != health.OK && r.gauge.Level != health.Unknown {
		out.Say("")
		printRecommendation(out, r.assessment)
		out.Say("Recommended next step: %s", screen.Typed(r.step))
	}
}

func (r healthReport) printContext(out *screen.Screen) {
	gauge := r.gauge
	if gauge.Level == health.Unknown {
		reason := "no reading yet"
		if r.meter.Compactions > 0 {
			reason = "no model request since the compaction"
		}
		out.Field("Context", "unknown (%s)", reason)
		return
	}
	filled := int(math.Round(gauge.Utilization() * gaugeCells))
	tint, level := levelTint(gauge.Level), string(gauge.Level)
	if gauge.CompactionDue() {
		level += ", compaction due"
	}
	out.Field("Context", "%s%s %s  %s of %s tokens  %s",
		tint(strings.Repeat("█", filled)), screen.Faint(strings.Repeat("░", gaugeCells-filled)),
		screen.Bold(text.Percent(gauge.Utilization())), text.Number(gauge.Tokens), text.Number(gauge.Window.Size), tint(level))
	if gauge.Estimated() {
		out.Field("", "an estimate, from %s", gauge.EstimateOrigin())
	}
}

func levelTint(level health.Level) func(string) screen.Styled {
	switch level {
	case health.Critical:
		return screen.Bad
	case health.Advisory:
		return screen.Caution
	case health.OK:
		return screen.Good
	default:
		return screen.Faint
	}
}

func thresholdsLine(gauge health.Gauge) string {
	line := "advisory at " + text.Number(gauge.AdvisoryAt) + ", critical at " + text.Number(gauge.CriticalAt)
	if gauge.Window.CompactAt > 0 {
		line += ", compaction at " + text.Number(gauge.Window.CompactAt)
	}
	return line
}

// forecast says how many calls are left, or returns "".
func forecast(gauge health.Gauge) string {
	var ahead []string
	calls, _ := gauge.CallsUntil(gauge.CriticalAt)
	if calls > 0 {
		ahead = append(ahead, text.Count(calls, "call")+" until critical")
	}
	calls, _ = gauge.CallsUntil(gauge.Window.CompactAt)
	if calls > 0 {
		ahead = append(ahead, text.Count(calls, "call")+" until compaction")
	}
	if len(ahead) == 0 {
		return ""
	}
	return "about " + strings.Join(ahead, ", ")
}

func (r healthReport) printWindow(out *screen.Screen) {
	out.Field("Window", "%s (%s)", text.Number(r.gauge.Window.Size), r.gauge.WindowOrigin())
}

// levelStep is the command that a level calls for.
func levelStep(level health.Level) string {
	if level == health.Critical {
		return applyCommand
	}
	return "coco checkpoint"
}
