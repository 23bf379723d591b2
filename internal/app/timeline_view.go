package app

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"coco/checks/health"
	"coco/internal/app/screen"
	"coco/internal/text"
)

const (
	chartRows   = 10
	chartMargin = 8 // the axis labels
	legendWidth = 10
	listedShare = 5
)

func printTimeline(out *screen.Screen, report healthReport, timeline *health.Timeline, projectDir string) {
	out.Field("Session", "%s", report.subject)
	if timeline.Requests == 0 {
		report.printContext(out)
		return
	}
	out.Field("Length", "%s%s; peak %s tokens", text.Count(timeline.Requests, "model request"), duration(timeline), text.Number(timeline.Peak()))
	report.printContext(out)
	report.printWindow(out)
	out.Say("")
	printChart(out, timeline, report.gauge)
	usage := timeline.Usage
	if len(usage.Tools) > 0 {
		out.Say("\n%s %s", screen.Bold("What filled the window"), screen.Faint("(estimated tokens, at four characters each)"))
	}
	largest := usage.Tools.Top(1)
	for _, list := range []struct {
		title string
		tally health.Tally
	}{{"Tools", usage.Tools}, {"Commands", usage.Commands}, {"Files", usage.Files}, {"Read again unchanged", usage.Rereads}} {
		if len(list.tally) > 0 && len(largest) > 0 {
			out.Say("%s", screen.Bold(list.title))
			printShares(out, list.tally.Top(listedShare), largest[0].Tokens, projectDir)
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

func printChart(out *screen.Screen, timeline *health.Timeline, gauge health.Gauge) {
	room := min(out.Width, 160) - chartMargin - legendWidth
	points := health.Resample(timeline.Points, room)
	cell := min(room/len(points), 6)
	top := max(gauge.Window.Size, timeline.Peak())
	for row := chartRows; row > 0; row-- {
		floor, ceiling := top*(row-1)/chartRows, top*row/chartRows
		tint, rule, legend := screen.Good, " ", ""
		// A row takes the colour of what it would take to reach into it.
		if floor >= gauge.CriticalAt {
			tint = screen.Bad
		} else if floor >= gauge.AdvisoryAt {
			tint = screen.Caution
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
				line.WriteString(string(screen.Faint(strings.Repeat(rule, cell))))
			}
		}
		out.Say("%s", screen.Styled(strings.TrimRight(string(screen.Compose("%s%s%s", screen.Faint(fmt.Sprintf("%5dk ┤", (ceiling+500)/1000)), screen.Styled(line.String()), screen.Faint(legend))), " ")))
	}
	printAxis(out, timeline, points, cell)
}

func printAxis(out *screen.Screen, timeline *health.Timeline, points []health.Point, cell int) {
	var axis strings.Builder
	for _, point := range points {
		mark := screen.Faint("─")
		switch {
		case point.Compaction && point.ErrorStreak:
			mark = screen.Bad("▼")
		case point.Compaction:
			mark = screen.Typed("▼")
		case point.ErrorStreak:
			mark = screen.Bad("×")
		}
		axis.WriteString(string(screen.Faint(strings.Repeat("─", cell-1)) + mark))
	}
	out.Say("%s%s", screen.Faint("     0 └"), screen.Styled(axis.String()))
	first, last := "request 1", text.Number(timeline.Requests)
	gap := len(points)*cell - len(first) - len(last)
	if gap > 0 {
		out.Say("%s", screen.Faint(strings.Repeat(" ", chartMargin)+first+strings.Repeat(" ", gap)+last))
	}
	out.Say("%s%s %s   %s %s of 3 or more failed calls", strings.Repeat(" ", chartMargin),
		screen.Typed("▼"), text.Count(timeline.Compactions, "compaction"), screen.Bad("×"), text.Count(timeline.Streaks, "streak"))
}

func printShares(out *screen.Screen, shares []health.Share, largest int, projectDir string) {
	const barCells, figuresWidth = 12, 38
	nameWidth := min(out.Width, 100) - figuresWidth
	for _, share := range shares {
		name := share.Name
		if relative, err := filepath.Rel(projectDir, name); err == nil && filepath.IsAbs(name) && filepath.IsLocal(relative) {
			name = relative
		}
		filled := min(int(math.Ceil(barCells*float64(share.Tokens)/float64(max(largest, 1)))), barCells)
		out.Say("  %9s %s %s  %s", text.Number(share.Tokens), screen.Typed(strings.Repeat("▪", filled)+strings.Repeat(" ", barCells-filled)),
			screen.Faint(fmt.Sprintf("%11s", text.Count(share.Calls, "call"))), clipStart(text.Path(name), nameWidth))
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
