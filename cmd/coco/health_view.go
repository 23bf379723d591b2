package main

import (
	"math"
	"strings"

	"coco/checks/health"
	"coco/internal/text"
)

const gaugeCells = 20

func (r healthReport) print() {
	field("Session", "%s", r.subject)
	r.printContext()
	r.printWindow()
	field("Notices", "%s", thresholdsLine(r.gauge))
	if r.gauge.Growth > 0 {
		field("Growth", "%s per call", text.Count(r.gauge.Growth, "token"))
	}
	ahead := forecast(r.gauge)
	if ahead != "" {
		field("", "%s", ahead)
	}
	if r.assessment != nil && r.gauge.Level != health.OK && r.gauge.Level != health.Unknown {
		say("")
		printRecommendation(r.assessment)
		say("Recommended next step: %s", typed(r.step))
	}
}

func (r healthReport) printContext() {
	gauge := r.gauge
	if gauge.Level == health.Unknown {
		reason := "no reading yet"
		if r.meter.Compactions > 0 {
			reason = "no model request since the compaction"
		}
		field("Context", "unknown (%s)", reason)
		return
	}
	filled := int(math.Round(gauge.Utilization() * gaugeCells))
	tint, level := levelTint(gauge.Level), string(gauge.Level)
	if gauge.CompactionDue() {
		level += ", compaction due"
	}
	field("Context", "%s%s %s  %s of %s tokens  %s",
		tint(strings.Repeat("█", filled)), faint(strings.Repeat("░", gaugeCells-filled)),
		bold(text.Percent(gauge.Utilization())), text.Number(gauge.Tokens), text.Number(gauge.Window.Size), tint(level))
	if gauge.Estimated() {
		field("", "an estimate, from %s", gauge.EstimateOrigin())
	}
}

func levelTint(level health.Level) func(string) styled {
	switch level {
	case health.Critical:
		return bad
	case health.Advisory:
		return caution
	case health.OK:
		return good
	default:
		return faint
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

func (r healthReport) printWindow() {
	field("Window", "%s (%s)", text.Number(r.gauge.Window.Size), r.gauge.WindowOrigin())
}

// levelStep is the command that a level calls for.
func levelStep(level health.Level) string {
	if level == health.Critical {
		return applyCommand
	}
	return "coco checkpoint"
}
