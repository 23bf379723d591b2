package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks"
	"coco/checks/ctx"
	"coco/checks/health"
	"coco/internal/advice"
	"coco/internal/history"
	"coco/internal/roster"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "show how the session is doing, and what to do next",
		Description: "`coco` by itself does the same.\n\nExample: coco status --json",
		Flags:       []cli.Flag{sessionFlag(), jsonFlag()},
		Action:      runStatus,
	}
}

// status is everything on the one screen. It never holds anything of watch.
type status struct {
	health     healthReport
	hatchLevel string
	degraded   []string
	check      session.Check // its Name is "" if no test or build has run
	findings   []checks.Finding
	task       string
	others     []roster.Row // sessions that need their user
	losses     []history.Loss
	next       advice.Step
}

func runStatus(c *cli.Context) error {
	s, err := openFolderScene(c)
	if err != nil {
		return err
	}
	st := status{health: s.health(), hatchLevel: "unknown", others: s.othersInNeed(), losses: s.losses()}
	if s.ws.InGit() {
		st.findings = s.ctxFindings()
	}
	if s.session != nil {
		st.task = session.Headline(s.session.Task(), jsonTaskChars)
	}
	if s.settings.Hatch.Enabled {
		st.hatchLevel, st.degraded = s.hatchSummary()
	}
	if s.session != nil {
		st.check = s.session.StandingCheck()
	}
	st.next = advice.Next(s.facts(st))
	if c.Bool("json") {
		return printJSON(st.json())
	}
	s.printStatus(st)
	return nil
}

// facts gathers what the next step is chosen from.
func (s *scene) facts(st status) advice.Facts {
	site, level := s.site(), st.health.gauge.Level
	saved, _ := site.LastSaved()
	facts := advice.Facts{
		Interrupted: site.Interrupted() != "", Advisory: level == health.Advisory, Critical: level == health.Critical,
		SavedSinceActive: s.session != nil && site.WasSaved() && !saved.Before(s.session.LastActive),
		Degraded:         st.hatchLevel != "green" && st.hatchLevel != "unknown", InGit: s.ws.InGit(), OthersInNeed: len(st.others) > 0,
		SeesSessions: s.seesSessions(), TaskWaiting: !saved.IsZero() && (s.session == nil || s.session.Task() == ""),
	}
	if work := st.health.assessment; work != nil {
		facts.HasCheckpoint, facts.Wiped = work.Checkpoint, work.IsWiped()
		if work.Loss != nil {
			facts.WayBack = work.Loss.Command
		}
	}
	if len(st.losses) > 0 {
		facts.Undo = "coco undo " + st.losses[0].Undo
	}
	if len(st.findings) > 0 {
		facts.Rule, facts.Settles = st.findings[0].Rule, st.findings[0].Next
	}
	return facts
}

func (s *scene) printStatus(st status) {
	field("Session", "%s", st.health.subject)
	st.health.printContext()
	if ahead := forecast(st.health.gauge); ahead != "" {
		field("", "%s", ahead)
	}
	field("Hatch", "%s", switchedOr(s.settings.Hatch.Enabled, st.hatchLine()))
	if len(st.findings) == 0 && s.ws.InGit() && ctx.InUse(s.ws) {
		field("Ctx", "%s", switchedOr(s.settings.Ctx.Enabled, good("no findings")))
	}
	label := "Ctx"
	for _, finding := range st.findings {
		field(label, "%s %s", caution(finding.Rule), text.Clip(finding.Summary, screenWidth()-labelWidth-len(finding.Rule)-1))
		label = ""
	}
	if st.check.Name != "" {
		field("Checks", "%s", st.checkLine())
	}
	field("Work", "%s", s.workLine(st))
	if work := st.health.assessment; work != nil && work.Loss != nil {
		field("", "%s", bad(work.Loss.String()))
	}
	printLosses(st.losses, s.now)
	printOthersInNeed(st.others)
	say("")
	switch {
	case st.next.Command != "":
		field("Next", "%s  %s", typed(st.next.Command), faint(st.next.Why))
	case len(st.findings) > 0:
		field("Next", "nothing urgent; %s says more of the findings", inline("coco ctx"))
	default:
		field("Next", "nothing to do; carry on")
	}
}

func switchedOr(enabled bool, line styled) styled {
	if !enabled {
		return faint("switched off")
	}
	return line
}

func (st status) hatchLine() styled {
	if st.hatchLevel == "unknown" {
		return "unknown (nothing to assess yet)"
	}
	tint := bad
	switch st.hatchLevel {
	case "green":
		tint = good
	case "yellow":
		tint = caution
	}
	line := tint(strings.ToUpper(st.hatchLevel[:1]) + st.hatchLevel[1:])
	if len(st.degraded) > 0 {
		return compose("%s (degraded: %s)", line, strings.Join(st.degraded, ", "))
	}
	return line
}

func (st status) checkCommand() string { return secret.Mask(text.Line(st.check.Name)) }

func (st status) checkLine() styled {
	command := text.Clip(st.checkCommand(), 34)
	switch {
	case st.check.Failed && st.check.Edited:
		return compose("%s: %s", bad("last run red, changed since"), command)
	case st.check.Failed:
		return compose("%s: %s", bad("last run red"), command)
	case st.check.Edited:
		return compose("%s: %s", caution("changed since the last green run"), command)
	default:
		return compose("%s: %s", good("last run green"), command)
	}
}

func (s *scene) workLine(st status) styled {
	work := st.health.assessment
	if !s.ws.InGit() {
		return "not in a git repository, so there are no checkpoints or history"
	}
	if work == nil {
		return "unknown (git did not answer)"
	}
	changes := good("nothing uncommitted")
	if work.Files > 0 {
		changes = compose("%s (%s)", caution(text.Count(work.Files, "uncommitted file")), text.Count(work.Lines, "line"))
	}
	if work.MassDeletion {
		changes = compose("%s, %s", changes, bad(text.Number(len(work.Deleted))+" deleted"))
	}
	if !work.LastSaved.IsZero() {
		return compose("%s; last saved %s", changes, text.Ago(work.LastSaved, s.now))
	}
	return changes + "; no checkpoint of the files"
}

type statusJSON struct {
	Session *string    `json:"session"`
	Health  healthJSON `json:"health"`
	Hatch   struct {
		Level    string   `json:"level"`
		Degraded []string `json:"degraded"`
	} `json:"hatch"`
	Ctx struct {
		Findings []findingJSON `json:"findings"`
	} `json:"ctx"`
	Check     *statusCheckJSON `json:"check"`
	Recovery  *assessmentJSON  `json:"recovery"`
	Next      *string          `json:"next"`
	Task      *string          `json:"task"`
	Others    []sessionRowJSON `json:"other_sessions"`
	Discarded []discardedJSON  `json:"discarded"`
}

type statusCheckJSON struct {
	Name         string `json:"name"`
	Passed       bool   `json:"passed"`
	ChangedSince bool   `json:"changed_since"`
}

func (st status) json() statusJSON {
	report := statusJSON{Session: orNull(st.health.sessionID), Health: st.health.json(), Recovery: newAssessmentJSON(st.health.assessment), Next: orNull(st.next.Command)}
	report.Hatch.Level, report.Hatch.Degraded = st.hatchLevel, orEmpty(st.degraded)
	if st.check.Name != "" {
		report.Check = &statusCheckJSON{st.checkCommand(), !st.check.Failed, st.check.Edited}
	}
	report.Task, report.Others = orNull(st.task), newSessionsJSON(st.others).Sessions
	report.Discarded = newDiscardedJSON(st.losses)
	report.Ctx.Findings = []findingJSON{}
	for _, finding := range st.findings {
		report.Ctx.Findings = append(report.Ctx.Findings, newFindingJSON(finding))
	}
	return report
}
