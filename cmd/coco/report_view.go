package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"coco/checks/health"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/report"
	"coco/internal/session"
	"coco/internal/text"
)

// The rows that each list gets on one screen.
const (
	screenTurns     = 8
	screenCommits   = 4
	screenChecks    = 4
	screenNotices   = 5
	screenFileLines = 3
)

// reportView prints a report's lists, each cut to its share of the screen unless all is set.
type reportView struct {
	report.Report
	all, cut bool
	width    int
}

func (s *subject) printReport(digest report.Report, gauge health.Gauge, losses []history.Loss, all bool) {
	view := reportView{Report: digest, all: all, width: screenWidth()}
	field("Session", "%s", s.sessionLine())
	totals := text.Count(digest.Turns, "turn") + ", " + text.Count(digest.Calls, "call")
	started := s.session.Started
	if !started.IsZero() {
		totals += ", " + started.Local().Format("2 Jan 15:04") + " to " + s.session.LastActive.Local().Format("2 Jan 15:04")
	}
	field("Activity", "%s", totals)
	field("Context", "%s", view.contextLine(gauge))
	printLosses(losses, s.now)
	view.printTurns()
	view.printWork()
	view.printNotices(s.isReplay())
	unknown := s.replayed.Unknown
	if unknown > 0 {
		say("\n%s", faint("Skipped "+text.Count(unknown, "row")+" of a kind that coco does not know."))
	}
	if view.cut {
		say("\n%s lists the rest.", inline("coco report --all"))
	}
}

func (v *reportView) contextLine(gauge health.Gauge) string {
	line := "fullness unknown"
	if gauge.Tokens > 0 {
		line = text.Percent(gauge.Utilization()) + " full at the end"
	}
	if gauge.Estimated() {
		line = "an estimated " + line
	}
	var turns []string
	for _, compaction := range v.Compacted {
		turns = append(turns, strconv.Itoa(compaction.Turn))
	}
	line += "; " + text.Count(v.Compactions, "compaction")
	turns = slices.Compact(turns)
	if len(turns) > 0 {
		line += " (turn " + text.Paths(turns, 6) + ")"
	}
	return line
}

// room is how many of a list's rows to show.
func (v *reportView) room(rows, share int) int {
	if v.all || rows <= share {
		return rows
	}
	v.cut = true
	return share
}

// row prints a line of a list: a lead, a text that is cut to fit, and a remark at its end.
func (v *reportView) row(lead styled, leadWidth int, content, remark string) {
	room := max(v.width-leadWidth-len(remark)-5, 20)
	if remark == "" {
		say("  %s%s", lead, text.Clip(text.Line(content), room+2))
		return
	}
	say("  %s%s  %s", lead, fmt.Sprintf("%-*s", room, text.Clip(text.Line(content), room)), faint(remark))
}

func heading(title string, shown, total int) {
	if shown < total {
		title += fmt.Sprintf(" (the last %d of %s)", shown, text.Number(total))
	}
	say("\n%s", bold(title))
}

func (v *reportView) printTurns() {
	turns := session.Latest(v.Asked, v.room(len(v.Asked), screenTurns))
	if len(turns) == 0 {
		return
	}
	heading("Asked", len(turns), v.Turns)
	for _, turn := range turns {
		v.row(faint(fmt.Sprintf("%3d  ", turn.Turn)), 5, cmp.Or(turn.Words, "(an attachment)"), outcomeOf(turn))
	}
	said := turns[len(turns)-1].Said
	if said != "" {
		say("\n%s", bold("The agent's last words"))
		hanging("  ", 2, text.ClipWords(text.Line(said), 220))
	}
}

func outcomeOf(turn report.Turn) string {
	var parts []string
	for i, count := range [...]int{turn.Calls, turn.Edits, turn.Commits} {
		if count > 0 {
			parts = append(parts, text.Count(count, [...]string{"call", "edit", "commit"}[i]))
		}
	}
	if turn.Ending != string(session.Answered) {
		parts = append(parts, turn.Ending)
	}
	return strings.Join(parts, ", ")
}

func (v *reportView) printWork() {
	say("\n%s", bold("Files changed: "+text.Number(len(v.Files)+v.MoreFiles)))
	if len(v.Files) > 0 {
		fitting := 1
		for fitting < len(v.Files) && len(text.Paths(v.Files, fitting+1)) < screenFileLines*60 {
			fitting++
		}
		hanging("  ", 2, text.Paths(v.Files, v.room(len(v.Files), fitting)))
	}
	commits := session.Latest(v.Commits, v.room(len(v.Commits), screenCommits))
	if len(commits) > 0 {
		heading("Commits", len(commits), len(v.Commits)+v.MoreCommits)
	}
	for _, commit := range commits {
		id := "?"
		if commit.ID != nil {
			id = git.Short(*commit.ID)
		}
		v.row(caution(fmt.Sprintf("%-9s", id)), 9, cmp.Or(commit.Subject, "(its output names no subject)"), fmt.Sprint("turn ", commit.Turn))
	}
	if len(v.Checks) == 0 {
		say("\n%s", bold("Tests and builds: none was run"))
		return
	}
	say("\n%s", bold("Tests and builds, the last run of each"))
	for _, check := range v.Checks[:v.room(len(v.Checks), screenChecks)] {
		verdict, remark := good("passed   "), fmt.Sprint("turn ", check.Turn)
		if !check.Passed {
			verdict = bad("FAILED   ")
		}
		if check.Overtaken {
			verdict, remark = faint("failed   "), remark+"; a later run passed"
		} else if check.ChangedSince {
			remark += "; files changed since"
		}
		v.row(verdict, 9, check.Name, remark)
		if !check.Passed && !check.Overtaken {
			v.row("         ", 9, check.Output, "")
		}
	}
}

func (v *reportView) printNotices(replayed bool) {
	title := "Notices"
	if replayed {
		title = "Notices that coco would have given"
	}
	notices := session.Latest(v.Notices, v.room(len(v.Notices), screenNotices))
	if len(notices) == 0 {
		say("\n%s", bold(title+": none"))
		return
	}
	heading(title, len(notices), len(v.Notices))
	for _, notice := range notices {
		words := strings.TrimPrefix(notice.Text, "coco: ")
		if !v.all {
			words = text.ClipWords(text.Line(words), 140)
		}
		hanging(faint(fmt.Sprintf("  %-9s", fmt.Sprint("turn ", notice.Turn))), 11, words)
	}
}
