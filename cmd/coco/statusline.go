package main

import (
	"cmp"
	"math"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"coco/checks/health"
	"coco/hooks"
	"coco/internal/text"
)

func statusLineCommand() *cli.Command {
	return &cli.Command{
		Name: "statusline", Usage: "print how full the context is, for the agent's status line",
		Description: "It reads the agent's status-line input if there is any, and otherwise reports on the\n" +
			"session last active here. `coco install --statusline` sets it up.\n\nExample: coco statusline",
		Flags:  []cli.Flag{sessionFlag(), jsonFlag()},
		Action: runStatusLine,
	}
}

func runStatusLine(c *cli.Context) error {
	var report healthReport
	var fromClient bool
	if !term.IsTerminal(int(os.Stdin.Fd())) && !c.IsSet("session") {
		report.sessionID, report.gauge, fromClient = hooks.StatusLine(os.Stdin)
	}
	if fromClient {
		color.NoColor = os.Getenv("NO_COLOR") != "" // the client draws colour, though its pipe is no terminal
	} else if s, err := openQuietSubject(c.String("session")); err == nil {
		report.sessionID, report.gauge = *cmp.Or(s.sessionID(), new(string)), s.gauge()
	} else if c.IsSet("session") {
		return err
	}
	gauge := report.gauge
	if c.Bool("json") {
		return printJSON(struct {
			Session     *string      `json:"session"`
			Utilization *float64     `json:"utilization"`
			Estimated   bool         `json:"estimated"`
			Level       health.Level `json:"level"`
		}{orNull(report.sessionID), utilizationJSON(gauge), gauge.Estimated(), cmp.Or(gauge.Level, health.Unknown)})
	}
	say("%s", statusSegment(gauge))
	return nil
}

func statusSegment(gauge health.Gauge) styled {
	if gauge.Tokens == 0 {
		return faint("context unknown")
	}
	const cells = 10
	filled, tint := int(math.Round(gauge.Utilization()*cells)), levelTint(gauge.Level)
	figure := text.Percent(gauge.Utilization())
	if gauge.Estimated() {
		figure = "~" + figure
	}
	segment := compose("context %s%s %s", tint(strings.Repeat("▰", filled)), faint(strings.Repeat("▱", cells-filled)), tint(figure))
	if gauge.Level == health.Critical && anyFolder().InGit() {
		return compose("%s · %s", segment, applyCommand)
	}
	return segment
}
