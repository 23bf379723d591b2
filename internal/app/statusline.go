package app

import (
	"cmp"
	"math"
	"os"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/term"

	"coco/checks/health"
	"coco/hooks"
	"coco/internal/app/screen"
	"coco/internal/text"
)

// StatusLine prints how full the context is, for an agent's status line.
func StatusLine(req Request) error {
	var report healthReport
	var fromClient bool
	if !term.IsTerminal(int(req.In.Fd())) && req.Session == "" {
		report.sessionID, report.gauge, fromClient = hooks.StatusLine(req.In)
	}
	if fromClient {
		color.NoColor = os.Getenv("NO_COLOR") != "" // the client draws colour, though its pipe is no terminal
	} else if s, err := open(req, needs{folder: inSessionsFolder, quiet: true}); err == nil {
		report.sessionID, report.gauge = *cmp.Or(s.sessionID(), new(string)), s.gauge()
	} else if req.Session != "" {
		return err
	}
	gauge := report.gauge
	if req.JSON {
		return req.Out.JSON(struct {
			Session     *string      `json:"session"`
			Utilization *float64     `json:"utilization"`
			Estimated   bool         `json:"estimated"`
			Level       health.Level `json:"level"`
		}{orNull(report.sessionID), utilizationJSON(gauge), gauge.Estimated(), cmp.Or(gauge.Level, health.Unknown)})
	}
	req.Out.Say("%s", statusSegment(gauge))
	return nil
}

func statusSegment(gauge health.Gauge) screen.Styled {
	if gauge.Tokens == 0 {
		return screen.Faint("context unknown")
	}
	const cells = 10
	filled, tint := int(math.Round(gauge.Utilization()*cells)), levelTint(gauge.Level)
	figure := text.Percent(gauge.Utilization())
	if gauge.Estimated() {
		figure = "~" + figure
	}
	segment := screen.Compose("context %s%s %s", tint(strings.Repeat("▰", filled)), screen.Faint(strings.Repeat("▱", cells-filled)), tint(figure))
	if gauge.Level == health.Critical && anyFolder().InGit() {
		return screen.Compose("%s · %s", segment, applyCommand)
	}
	return segment
}
