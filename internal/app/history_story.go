package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"

	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// storyRow is a step, or an event and the times that it came in a row.
type storyRow struct {
	history.Author
	time  time.Time
	place string

	step  int // its place in the list, for a step
	event *history.Event
	times int
}

func (s historySubject) storyRows(story history.Story) (rows []storyRow) {
	events := story.Events
	takeEventsAfter := func(id string) {
		for ; len(events) > 0 && events[0].AfterStep == id; events = events[1:] {
			event := &events[0]
			if event.Kind == history.CheckpointEvent {
				continue // it is a step too
			}
			if last := len(rows) - 1; last >= 0 && isRepeat(rows[last].event, event) {
				rows[last].times++
			} else {
				rows = append(rows, storyRow{Author: event.Author, time: event.Time, event: event, times: 1})
			}
		}
	}
	for at, step := range story.Steps {
		takeEventsAfter(step.ID)
		rows = append(rows, storyRow{Author: step.Author, time: step.Time, place: s.elsewhere(step), step: at})
	}
	takeEventsAfter("")
	return rows
}

func isRepeat(a, b *history.Event) bool {
	if a == nil || a.Kind != history.CheckEvent || a.Session != b.Session || a.Turn != b.Turn {
		return false
	}
	return a.Name == b.Name && eventLabel(*a) == eventLabel(*b)
}

func (r storyRow) isInTurnOf(other storyRow) bool {
	if r.By != history.ByAgent || other.By != history.ByAgent {
		return r.By != history.ByAgent && other.By != history.ByAgent && r.place == other.place
	}
	return r.Session == other.Session && r.Turn == other.Turn && r.place == other.place
}

// storyView lays rows out in columns: the id, the time, the lines or the result, and the rest.
type storyView struct {
	out                  *screen.Screen
	idWidth, labelsWidth int
}

func (s historySubject) printStory(list stepList) {
	rows := s.storyRows(list.Story)
	view := storyView{out: s.out, labelsWidth: len("green")}
	for at, step := range list.Steps {
		view.idWidth = max(view.idWidth, len(step.ID))
		view.labelsWidth = max(view.labelsWidth, columnsOf(countLabel(list.counts[at])))
	}
	for _, event := range list.Events {
		view.labelsWidth = max(view.labelsWidth, columnsOf(eventLabel(event)))
	}
	var headed storyRow
	day := s.now.Local().Format(time.DateOnly)
	for at, row := range rows {
		// What the person does in the midst of a turn needs no heading of its own.
		next := slices.IndexFunc(rows[at:], func(later storyRow) bool { return later.By == history.ByAgent })
		isAside := row.By != history.ByAgent && next > 0 && rows[at+next].isInTurnOf(headed) && row.place == headed.place
		if at == 0 || (!row.isInTurnOf(headed) && !isAside) {
			if at > 0 {
				s.out.Say("")
			}
			headed = row
			s.out.Say("%s", screen.Bold(text.ClipColumns(turnHeading(row.Author, row.place), s.out.Width)))
		}
		if its := row.time.Local().Format(time.DateOnly); its != day {
			day = its
			s.out.Say("  %s", screen.Faint(row.time.Local().Format("Monday 2 January 2006")))
		}
		if row.event != nil {
			view.printEvent(row)
			continue
		}
		view.printStep(list.Steps[row.step], list.counts[row.step])
		if list.diffs != nil {
			view.printDiff(list.diffs[row.step])
		}
	}
}

func columnsOf(styled screen.Styled) int { return text.Columns(text.Clean(string(styled))) }

func (v storyView) indent() int {
	return len("  ") + v.idWidth + len("  15:04  ") + v.labelsWidth + len("  ")
}

func (v storyView) printRow(id string, at time.Time, label, rest screen.Styled) {
	padding := strings.Repeat(" ", v.labelsWidth-columnsOf(label))
	v.out.Say("  %s  %s  %s%s  %s", screen.Typed(fmt.Sprintf("%-*s", v.idWidth, id)), screen.Faint(at.Local().Format("15:04")), label, padding, rest)
}

func countLabel(count history.LineCount) screen.Styled {
	var parts []string
	if count.Added > 0 {
		parts = append(parts, string(screen.Good("+"+text.Number(count.Added))))
	}
	if count.Removed > 0 {
		parts = append(parts, string(screen.Paint("-"+text.Number(count.Removed), color.FgRed)))
	}
	return screen.Styled(strings.Join(parts, " "))
}

func (v storyView) printStep(step history.Listed, count history.LineCount) {
	room := v.out.Width - v.indent()
	title, paths := text.ClipColumns(step.Title(room), room), step.Paths()
	files := cmp.Or(history.DescribeNames(paths, 3), step.BesidesFiles())
	isUnnamed := func(path string) bool { return !strings.Contains(title, path) }
	label := countLabel(count)
	switch {
	case step.By == history.ByCheckpoint:
		label = screen.Bold("saved")
	case step.By == history.ByPerson && text.Columns(title+files)+len(": ") <= room:
		title, files = title+": "+files, ""
	case len(paths) > 0 && !slices.ContainsFunc(paths, isUnnamed):
		files = ""
	}
	v.printRow(step.ID, step.Time, label, screen.Compose("%s", title))
	note := noteOn(step)
	if note != "" && files != "" {
		note += ": "
	}
	if note != "" || files != "" {
		v.out.Say("%s%s%s", strings.Repeat(" ", v.indent()), note, screen.Faint(files))
	}
}

func noteOn(step history.Listed) screen.Styled {
	switch {
	case step.UndoneBy != "":
		return screen.Faint("undone by " + step.UndoneBy)
	case len(step.UndoneHunks) > 0:
		return screen.Faint(text.Count(len(step.UndoneHunks), "hunk") + " undone")
	case step.Discard != nil:
		return screen.Bad("discarded work")
	case step.Unseen != "":
		return screen.Caution("not seen whole")
	case len(step.Unsure()) == len(step.Paths()) && len(step.Paths()) > 0:
		return screen.Caution("perhaps yours")
	default:
		return ""
	}
}

func (v storyView) printDiff(diff history.Diff) {
	v.out.Say("")
	for _, file := range diff.Unshown[:min(len(diff.Unshown), listedFiles)] {
		v.out.Say("%s", screen.Faint(notShown(file)))
	}
	paintPatch(v.out, diff.Patch)
	v.out.Say("")
}

func eventLabel(event history.Event) screen.Styled {
	switch {
	case event.Kind == history.CompactionEvent:
		return screen.Caution("context")
	case event.Kind == history.CommitEvent:
		return screen.Bold("commit")
	case event.Passed == nil:
		return "ran"
	case *event.Passed:
		return screen.Good("green")
	default:
		return screen.Bad("red")
	}
}

func eventName(event history.Event) string { return secret.Shown(text.Line(event.Name)) }

func (v storyView) printEvent(row storyRow) {
	what, aside := eventName(*row.event), ""
	switch event := row.event; {
	case event.Kind == history.CompactionEvent:
		what = "compacted (" + what + ")"
	case event.Kind == history.CommitEvent:
		what = git.Short(event.Commit) + " " + what
	case row.times > 1:
		aside = fmt.Sprintf(" (%d times)", row.times)
	case event.Kind == history.CheckEvent && event.Passed == nil:
		aside = " (" + string(session.Unproved) + ")"
	}
	what = text.ClipColumns(what, v.out.Width-v.indent()-len(aside))
	v.printRow("", row.time, eventLabel(*row.event), screen.Compose("%s%s", what, screen.Faint(aside)))
}

// printWayBack opens the story of a run that has ended on red.
func (s historySubject) printWayBack(project *history.Project) {
	runs := session.RunsOf(runsOf(s.records()), "")
	if len(runs) == 0 || !runs[len(runs)-1].Failed {
		return
	}
	green, since, err := s.lastGreen(project, "")
	since = slices.DeleteFunc(since, func(step history.Listed) bool { return len(step.Paths()) == 0 })
	if steps := len(since); err == nil && steps > 0 {
		s.out.Say("%s last passed %s, %s back.", screen.Inline(text.Clip(checkName(green), 40)), text.Ago(green.Time, s.now), text.Count(steps, "step"))
		s.out.Say("  %s  shows what has changed since", screen.Typed("coco diff --since-green"+s.sessionFlag()+"  "))
		s.out.Say("  %s  goes back there\n", screen.Typed(s.runThere("coco restore --last-green"+s.sessionFlag())))
	}
}

type eventJSON struct {
	Kind      history.EventKind `json:"kind"`
	Name      string            `json:"name"`
	Passed    *bool             `json:"passed"`
	Time      string            `json:"time"`
	AfterStep *string           `json:"after_step"`
	Commit    *string           `json:"commit"`
	Session   *string           `json:"session"`
	Turn      *int              `json:"turn"`
}

func newEventsJSON(events []history.Event) []eventJSON {
	list := []eventJSON{}
	for _, event := range events {
		list = append(list, eventJSON{
			Kind: event.Kind, Name: eventName(event), Passed: event.Passed, Time: clock.Stamp(event.Time),
			AfterStep: orNull(event.AfterStep), Commit: orNull(event.Commit), Session: orNull(event.Session), Turn: orNull(event.Turn),
		})
	}
	return list
}
