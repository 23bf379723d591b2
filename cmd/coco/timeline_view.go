package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"coco/checks/health"
	"coco/internal/text"
)

const (
	chartRows   = 10
	chartMargin = 8 // the axis labels
	legendWidth = 10
	listedShare = 5
)

func printTimeline(report healthReport, timeline *health.Timeline, projectDir string) {
	field("Session", "%s", report.subject)
	if timeline.Requests == 0 {
		report.printContext()
		return
	}
	field("Length", "%s%s; peak %s tokens", text.Count(timeline.Requests, "model request"), duration(timeline), text.Number(timeline.Peak()))
	report.printContext()
	report.printWindow()
	say("")
	printChart(timeline, report.gauge)
	usage := timeline.Usage
	if len(usage.Tools) > 0 {
		say("\n%s %s", bold("What filled the window"), faint("(estimated tokens, at four characters each)"))
	}
	largest := usage.Tools.Top(1)
	for _, list := range []struct {
		title string
		tally health.Tally
	}{{"Tools", usage.Tools}, {"Commands", usage.Commands}, {"Files", usage.Files}, {"Read again unchanged", usage.Rereads}} {
		if len(list.tally) > 0 && len(largest) > 0 {
			say("%s", bold(list.title))
			printShares(list.tally.Top(listedShare), largest[0].Tokens, projectDir)
		}
	}
}

func duration(timeline *health.Timeline) string {
	span := timeline.End.Sub(timeline.Start)
	switch {
	case span < time.Minute:
		return ""
	case span < 2*time.Hour:
		return " in " + text.Count(int(span.Minutes()), "minute")
	default:
		return " in " + text.Count(int(math.Round(span.Hours())), "hour")
	}
}

func printChart(timeline *health.Timeline, gauge health.Gauge) {
	room := min(screenWidth(), 160) - chartMargin - legendWidth
	points := health.Resample(timeline.Points, room)
	cell := min(room/len(points), 6)
	top := max(gauge.Window.Size, timeline.Peak())
	for row := chartRows; row > 0; row-- {
		floor, ceiling := top*(row-1)/chartRows, top*row/chartRows
		tint, rule, legend := good, " ", ""
		// A row takes the colour of what it would take to reach into it.
		if floor >= gauge.CriticalAt {
			tint = bad
		} else if floor >= gauge.AdvisoryAt {
			tint = caution
		}
		for _, mark := range []struct {
			tokens int
			name   string
		}{{gauge.AdvisoryAt, "advisory"}, {gauge.CriticalAt, "critical"}} {
			if mark.tokens > floor && mark.tokens <= ceiling {
				rule, legend = "‾", " "+mark.name
			}
		}
		var line strings.Builder
		for _, point := range points {
			eighths := min(int(math.Ceil(8*float64(point.Tokens-floor)/float64(ceiling-floor))), 8)
			if eighths > 0 {
				line.WriteString(string(tint(strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[eighths]), cell))))
			} else {
				line.WriteString(string(faint(strings.Repeat(rule, cell))))
			}
		}
		say("%s", styled(strings.TrimRight(string(compose("%s%s%s", faint(fmt.Sprintf("%5dk ┤", (ceiling+500)/1000)), styled(line.String()), faint(legend))), " ")))
	}
	printAxis(timeline, points, cell)
}

func printAxis(timeline *health.Timeline, points []health.Point, cell int) {
	var axis strings.Builder
	for _, point := range points {
		mark := faint("─")
		switch {
		case point.Compaction && point.ErrorStreak:
			mark = bad("▼")
		case point.Compaction:
			mark = typed("▼")
		case point.ErrorStreak:
			mark = bad("×")
		}
		axis.WriteString(string(faint(strings.Repeat("─", cell-1)) + mark))
	}
	say("%s%s", faint("     0 └"), styled(axis.String()))
	first, last := "request 1", text.Number(timeline.Requests)
	gap := len(points)*cell - len(first) - len(last)
	if gap > 0 {
		say("%s", faint(strings.Repeat(" ", chartMargin)+first+strings.Repeat(" ", gap)+last))
	}
	say("%s%s %s   %s %s of 3 or more failed calls", strings.Repeat(" ", chartMargin),
		typed("▼"), text.Count(timeline.Meter.Compactions, "compaction"), bad("×"), text.Count(timeline.Streaks, "streak"))
}

func printShares(shares []health.Share, largest int, projectDir string) {
	const barCells, figuresWidth = 12, 38
	nameWidth := min(screenWidth(), 100) - figuresWidth
	for _, share := range shares {
		name := share.Name
		if relative, err := filepath.Rel(projectDir, name); err == nil && filepath.IsAbs(name) && filepath.IsLocal(relative) {
			name = relative
		}
		filled := min(int(math.Ceil(barCells*float64(share.Tokens)/float64(max(largest, 1)))), barCells)
		say("  %9s %s %s  %s", text.Number(share.Tokens), typed(strings.Repeat("▪", filled)+strings.Repeat(" ", barCells-filled)),
			faint(fmt.Sprintf("%11s", text.Count(share.Calls, "call"))), clipStart(text.Path(name), nameWidth))
	}
}

// clipStart keeps the end of a name, which says most about a path.
func clipStart(name string, width int) string {
	runes := []rune(name)
	if len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return name
}
