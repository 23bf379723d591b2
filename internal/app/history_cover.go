package app

import (
	"errors"
	"fmt"

	"coco/internal/app/screen"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/text"
)

// coverReport says what would come back.
type coverReport struct {
	history.Cover
	Covered bool `json:"covered"`
	// Exceptions are the parts of a folder that are less covered than it is.
	Exceptions []history.Cover `json:"exceptions"`
	Lapses     []history.Lapse `json:"lapses"`
}

// Cover says whether a path is covered now, and if not, why and which setting would change that.
func Cover(req Request) error {
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	names, err := history.NamesOf(s.ws.Root, req.Args)
	if err != nil {
		return err
	}
	name := append(names, ".")[0]
	report := coverReport{Lapses: orEmpty(s.lapses())}
	_, err = s.project()
	switch {
	case !s.settings.History.Enabled:
		report.Cover = history.Cover{Path: name, Extent: history.Never, Reason: "is not held, as the history is switched off", Setting: config.HistoryEnabled}
	case !s.ws.Hooked() && errors.Is(err, history.ErrNone):
		report.Cover = history.Cover{Path: name, Extent: history.Never, Reason: "is not held, as no hook runs here; `coco install` adds them"}
	case config.ExcludedBy(s.ws) != "":
		report.Cover = history.Cover{Path: name, Extent: history.Never, Reason: "is excluded by a setting", Setting: "hooks.exclude"}
	case errors.Is(err, history.ErrNone):
		if report.Cover, report.Exceptions, err = s.archive.ForeseeCover(s.ws, name); err != nil {
			return err
		}
	case err != nil:
		return err
	default:
		report.Cover, report.Exceptions = s.place.CoverOf(name)
		report.Lapses = orEmpty(s.lapses())
	}
	report.Covered, report.Exceptions = report.Extent == history.Always, orEmpty(report.Exceptions)
	if req.JSON {
		return req.Out.JSON(report)
	}
	printCover(req.Out, report)
	return nil
}

func printCover(out *screen.Screen, report coverReport) {
	subject := history.Shown(report.Path)
	if subject == "." {
		subject = "This project"
	}
	switch report.Extent {
	case history.Always:
		out.Say("%s %s: whatever an agent destroys there can be undone.", subject, screen.Good("is covered"))
	case history.WhenNamed:
		out.Say("%s %s: it %s", subject, screen.Caution("is covered only when a call names it"), reasonAndSetting(report.Cover))
	default:
		out.Say("%s %s: it %s", subject, screen.Bad("is not covered"), reasonAndSetting(report.Cover))
	}
	for _, part := range [...]struct {
		extent  history.Extent
		heading string
	}{{history.WhenNamed, "Covered only when a call names it:"}, {history.Never, "Not covered:"}} {
		count := 0
		for _, exception := range report.Exceptions {
			if exception.Extent != part.extent {
				continue
			}
			if count++; count == 1 {
				out.Say("  %s", screen.Caution(part.heading))
			}
			if count <= listedFiles {
				out.Say("    %s %s", text.Path(exception.Path), screen.Faint(reasonAndSetting(exception)))
			}
		}
		if count > listedFiles {
			out.Say("    and %s more (--json lists them all)", text.Number(count-listedFiles))
		}
	}
	for _, lapse := range report.Lapses {
		out.Hanging("  ", 2, lapse.Fact)
	}
}

func reasonAndSetting(cover history.Cover) string {
	if cover.Setting == "" {
		return cover.Reason + "."
	}
	return fmt.Sprintf("%s. The setting %s changes that.", cover.Reason, cover.Setting)
}

// lapses are the ways in which the history covers less than it should, at this moment.
func (s historySubject) lapses() (lapses []history.Lapse) {
	// An agent's sandbox cannot write there, although its hooks can.
	if lapse := history.UnwritableLapse(); lapse.Kind != "" && s.settings.History.Enabled && !s.byAgent {
		lapses = append(lapses, lapse)
	}
	if s.place != nil {
		lapses = append(lapses, s.place.Lapses()...)
	}
	return lapses
}

// coverStatus is the history's part of the status screen.
type coverStatus struct {
	Enabled bool `json:"enabled"`
	// Files is null before the first look.
	Files   *int            `json:"files"`
	Waiting int             `json:"waiting"`
	LeftOut int             `json:"left_out"`
	Lapses  []history.Lapse `json:"lapses"`
	source  string
}

func measureCover(s *subject) coverStatus {
	found := historySubject{subject: s, archive: s.archive()}
	found.place, _ = found.archive.Find(s.ws) // there may be none yet
	status := coverStatus{Enabled: s.settings.History.Enabled, Lapses: orEmpty(found.lapses()), source: s.settings.Source(config.HistoryEnabled)}
	if found.place == nil {
		return status
	}
	if status.Enabled && !found.place.IsOn() {
		status.Enabled, status.source = false, "by an opt-out that the agent took out of the settings"
	}
	if health, err := found.place.Health(); err == nil && health.HasLooked { // doctor tells of damage
		status.Files, status.Waiting, status.LeftOut = &health.Files, health.Waiting, len(health.LeftOut)
	}
	return status
}

func (c coverStatus) print(out *screen.Screen) {
	label := "History"
	for _, lapse := range c.Lapses {
		out.FoldedField(screen.Caution, label, lapse.Fact)
		label = ""
	}
	switch {
	case label == "":
	case !c.Enabled:
		out.Field(label, "%s", screen.Faint("switched off ("+c.source+")"))
	case c.Files == nil:
	case c.Waiting > 0:
		out.Field(label, "is making its first copy of %s", text.Count(c.Waiting, "file"))
	case c.LeftOut > 0:
		out.Field(label, "covers this folder but for %s; %s says which", screen.Caution(text.Count(c.LeftOut, "path")), screen.Inline("coco history --cover"))
	default:
		out.Field(label, "%s, ignored files too", screen.Good("covers this folder"))
	}
}
