package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"coco/checks/health"
	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/prompt"
	"coco/internal/report"
	"coco/internal/session"
	"coco/internal/text"
)

// reportView lays out a report's lists.
type reportView struct {
	report.Report
	all   bool
	width int
}

func printReport(s *subject, digest report.Report, gauge health.Gauge, losses []history.Loss, nearby []nearbySession, all bool) {
	headerAndFooter := 7
	view := reportView{Report: digest, all: all, width: s.out.Width}
	s.out.Field("Session", "%s", s.sessionLine())
	if s.followed {
		s.out.Field("Folder", "%s", text.Path(s.ws.Root))
		headerAndFooter++
	}
	s.out.Field("Activity", "%s", view.activityLine(s.session))
	s.out.Field("Context", "%s", view.contextLine(gauge))
	printLosses(s.out, losses, s.now)

	lists := []*screenList{view.turns(), view.lastWords(), view.facts(), view.files(), view.commits(), view.checks(), view.notices(s.isReplay()), view.nearby(nearby)}
	lists = slices.DeleteFunc(lists, func(list *screenList) bool { return list == nil })
	height := s.out.Height - headerAndFooter
	isCut := !all && fitLists(lists, height)
	isCut = isCut || slices.ContainsFunc(lists, func(list *screenList) bool { return list.isClipped })
	lines := linesOf(lists)
	if !all && len(lines) > height { // a short terminal has no room for blank lines
		lines = slices.DeleteFunc(lines, func(line screen.Styled) bool { return line == "" })
	}
	for _, line := range lines {
		s.out.Say("%s", line)
	}
	if isCut || s.replayed.Unknown > 0 {
		s.out.Say("")
	}
	if s.replayed.Unknown > 0 {
		s.out.Say("%s", screen.Faint("Skipped "+text.Count(s.replayed.Unknown, "row")+" of a kind that coco does not know."))
	}
	if isCut {
		s.out.Say("With %s, it lists the rest.", screen.Inline("--all"))
	}
}

func (v reportView) activityLine(record *session.Record) string {
	const layout = "2 Jan 15:04"
	line := text.Count(v.Turns, "turn") + ", " + text.Count(v.Calls, "call")
	if record.Started.IsZero() {
		return line
	}
	return line + ", " + record.Started.Local().Format(layout) + " to " + record.LastActive.Local().Format(layout)
}

func (v reportView) contextLine(gauge health.Gauge) string {
	line := "fullness unknown"
	if gauge.Tokens > 0 {
		line = text.Percent(gauge.Utilization()) + " full at the end"
	}
	if gauge.Estimated() {
		line = "an estimated " + line
	}
	var turns []string
	for _, compaction := range v.Compacted {
		turns = append(turns, strconv.Itoa(max(compaction.Turn, 1))) // a continued session opens with one
	}
	line += "; " + text.Count(v.Compactions, "compaction")
	if len(turns) > 0 {
		line += " (turn " + text.Paths(slices.Compact(turns), 6) + ")"
	}
	return line
}

// row is a line of a list: a lead, a text that is cut to fit, and a remark at its end.
func (v reportView) row(lead screen.Styled, leadWidth int, content, remark string) screen.Styled {
	room := max(v.width-leadWidth-len(remark)-5, 20)
	if remark == "" {
		return screen.Compose("  %s%s", lead, text.ClipColumns(text.Line(content), room+2))
	}
	content = text.ClipColumns(text.Line(content), room)
	return screen.Compose("  %s%s%s  %s", lead, content, strings.Repeat(" ", room-text.Columns(content)), screen.Faint(remark))
}

// paragraph wraps a text under its lead. Unless all is set, it is cut to so many lines.
func (v reportView) paragraph(lead screen.Styled, leadWidth int, content string, most int) []screen.Styled {
	room := v.width - leadWidth - 2
	wrapped := strings.Split(text.Wrap(text.Line(content), room), "\n")
	if !v.all && len(wrapped) > most {
		wrapped = append(wrapped[:most-1], text.ClipColumns(strings.Join(wrapped[most-1:], " "), room))
	}
	var lines []screen.Styled
	for _, line := range wrapped {
		lines = append(lines, screen.Compose("  %s%s", lead, line))
		lead = screen.Styled(strings.Repeat(" ", leadWidth))
	}
	return lines
}

func (v reportView) turns() *screenList {
	if len(v.Asked) == 0 {
		return nil
	}
	list := &screenList{title: "Asked", total: max(v.Turns, len(v.Asked)), share: 9}
	for at, turn := range v.Asked {
		words := cmp.Or(prompt.Read(turn.Words).Opening(), "(an attachment)")
		list.add(v.row(screen.Faint(fmt.Sprintf("%3d  ", turn.Turn)), 5, words, outcomeOf(turn, at == len(v.Asked)-1)))
	}
	return list
}

// outcomeOf calls only the last turn open: an earlier one ran on into the next prompt.
func outcomeOf(turn report.Turn, isLast bool) string {
	var parts []string
	for i, count := range [...]int{turn.Calls, turn.Edits, turn.Commits} {
		if count > 0 {
			parts = append(parts, text.Count(count, [...]string{"call", "edit", "commit"}[i]))
		}
	}
	if turn.Ending != string(session.Answered) && (isLast || turn.Ending != report.Open) {
		parts = append(parts, turn.Ending)
	}
	return strings.Join(parts, ", ")
}

func (v reportView) lastWords() *screenList {
	for _, turn := range slices.Backward(v.Asked) {
		if turn.Said == "" {
			continue
		}
		list := &screenList{title: "The agent's last words"}
		if turn.Turn != v.Asked[len(v.Asked)-1].Turn {
			list.title += fmt.Sprint(", in turn ", turn.Turn)
		}
		plain := strings.NewReplacer("**", "", "### ", "", "## ", "").Replace(prompt.Read(turn.Said).Opening())
		list.add(v.paragraph("", 0, plain, 2)...)
		return list
	}
	return nil
}

func (v reportView) facts() *screenList {
	list := &screenList{title: "Worth a look", share: 12}
	for _, fact := range v.Facts() {
		list.add(v.paragraph(screen.Caution(fmt.Sprintf("%-17s", fact.Label)), 17, fact.Text, 3)...)
	}
	if len(list.entries) == 0 {
		return nil
	}
	return list
}

func (v reportView) files() *screenList {
	var renamed []string
	for _, move := range v.Renamed {
		renamed = append(renamed, move.From+" → "+move.To)
	}
	sorted := len(v.Added) + len(v.Deleted) + len(renamed)
	list := &screenList{title: "Files changed: " + text.Number(sorted+len(v.Edited)+v.MoreEdited), share: 8}
	for _, group := range []struct {
		label string
		names []string
	}{{"deleted", v.Deleted}, {"renamed", renamed}, {"added", v.Added}, {"edited", v.Edited}} {
		if len(group.names) == 0 {
			continue
		}
		lead := fmt.Sprintf("%-9s", group.label)
		most := 2
		if sorted == 0 {
			lead, most = "", 4
		}
		lines := v.paragraph(screen.Faint(lead), len(lead), text.Paths(group.names, len(group.names)), most)
		list.add(lines...)
		list.isClipped = list.isClipped || strings.HasSuffix(string(lines[len(lines)-1]), "…")
	}
	return list
}

func (v reportView) nearby(sessions []nearbySession) *screenList {
	if len(sessions) == 0 {
		return nil
	}
	list := &screenList{title: "Sessions in this repository's worktrees", share: 5}
	for _, other := range sessions {
		command := "coco report " + session.ShortID(other.Session)
		list.add(screen.Compose("  %s  in %s, %s", screen.Typed(command), text.Path(filepath.Base(other.Worktree)), other.Standing))
	}
	return list
}

func (v reportView) commits() *screenList {
	if len(v.Commits) == 0 {
		return nil
	}
	list := &screenList{title: "Commits", total: len(v.Commits) + v.MoreCommits, share: 5}
	for _, commit := range v.Commits {
		id := "?"
		if commit.ID != nil {
			id = git.Short(*commit.ID)
		}
		list.add(v.row(screen.Caution(fmt.Sprintf("%-9s", id)), 9, cmp.Or(commit.Subject, "(its output names no subject)"), fmt.Sprint("turn ", commit.Turn)))
	}
	return list
}

func (v reportView) checks() *screenList {
	if len(v.Checks) == 0 {
		return &screenList{title: "Tests and builds: none was run"}
	}
	list := &screenList{title: "Tests and builds, the last run of each", share: 9}
	for _, check := range v.Checks {
		remark := fmt.Sprint("turn ", check.Turn)
		if check.ChangedSince && !check.Overtaken {
			remark += "; files changed since"
		}
		switch {
		case check.Passed == nil:
			list.add(v.row("ran      ", 9, check.Name, remark+"; "+string(session.Unproved)))
		case *check.Passed:
			list.add(v.row(screen.Good("passed   "), 9, check.Name, remark))
		case check.Overtaken:
			list.add(v.row(screen.Faint("failed   "), 9, check.Name, remark+"; a later run "+string(v.verdictAfter(check))))
		default:
			list.add(v.row(screen.Bad("FAILED   "), 9, check.Name, remark), v.row("         ", 9, check.Output, ""))
		}
	}
	return list
}

// verdictAfter is the most that can be said of whichever later run made a failure good.
func (v reportView) verdictAfter(failed report.Check) session.Verdict {
	if slices.ContainsFunc(v.Checks, func(later report.Check) bool { return later.Call > failed.Call && later.Passed == nil }) {
		return session.Unproved
	}
	return session.Passed
}

func (v reportView) notices(replayed bool) *screenList {
	list := &screenList{title: "Notices", total: len(v.Notices), share: 8}
	if replayed {
		list.title = "Notices that coco would have given"
	}
	if len(v.Notices) == 0 {
		list.title += ": none"
	}
	for _, notice := range v.Notices {
		lead := screen.Faint(fmt.Sprintf("%-9s", fmt.Sprint("turn ", notice.Turn)))
		list.add(v.paragraph(lead, 9, strings.TrimPrefix(notice.Text, "coco: "), 2)...)
	}
	return list
}
