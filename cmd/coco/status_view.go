package main

import (
	"slices"
	"strings"

	"coco/checks/ctx"
	"coco/checks/hatch"
	"coco/checks/health"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

func (s *subject) printStatus(st status) {
	field("Session", "%s", st.health.subject)
	st.health.printContext()
	ahead := forecast(st.health.gauge)
	if ahead != "" && s.session != nil && s.session.IsLive(s.now) {
		field("", "%s", ahead)
	}
	field("Hatch", "%s", switchedOr(s.settings.Hatch.Enabled, st.hatchLine()))
	if st.evidence != "" {
		foldedField(bold, "", st.evidence)
	}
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
	if st.hasUntoldLoss() {
		field("Missing", "%s", bad(st.health.assessment.Loss.String()))
	}
	printLosses(st.losses, s.now)
	printOthersInNeed(st.others)
	say("")
	field("Next", "%s", s.nextLine(st))
}

// hasUntoldLoss reports whether a checkpoint's files are gone that no listed discard accounts for.
func (st status) hasUntoldLoss() bool {
	if st.health.assessment == nil || st.health.assessment.Loss == nil {
		return false
	}
	return !slices.ContainsFunc(st.losses, func(discard history.Loss) bool {
		return slices.Equal(discard.Paths(), st.health.assessment.Loss.Paths)
	})
}

// nextLine never says "nothing to do" under a line that looks like trouble without saying why.
func (s *subject) nextLine(st status) styled {
	switch {
	case st.next.Command != "":
		return compose("%s  %s", typed(st.next.Command), faint(st.next.Why))
	case s.session == nil:
		return "start your agent here; coco follows it from the first prompt"
	case s.session.State(s.now) == session.CutOff:
		return compose("the agent was cut off; tell it to go on, or run %s", inline("coco resume AGENT"))
	case s.session.Asking && s.session.IsLive(s.now):
		return "answer the agent, which is waiting for you"
	case st.check.Failed && !st.check.Edited:
		return "nothing for coco to do; that check still has to pass"
	case st.check.Edited:
		return "nothing for coco to do; that check has not run on the latest changes"
	case len(st.findings) > 0:
		return compose("nothing urgent; %s says more of the findings", inline("coco ctx"))
	case !s.session.IsLive(s.now):
		return compose("nothing to do; %s sums that session up", inline("coco report"))
	case st.health.gauge.Level == health.Advisory:
		return "nothing to do yet; coco says so when the context is critical"
	default:
		return "nothing to do; carry on"
	}
}

func switchedOr(enabled bool, line styled) styled {
	if !enabled {
		return faint("switched off")
	}
	return line
}

func (st status) hatchLine() styled {
	title, degraded := st.hatchLevel.Title(), strings.Join(st.degraded, ", ")
	switch {
	case st.hatchLevel == hatch.Unknown:
		return "unknown (nothing to assess yet)"
	case degraded == "":
		return good(title) + " (no sign that the agent is stuck or drifting)"
	case st.hatchLevel == hatch.Green:
		return compose("%s (one weak sign, too little to act on: %s)", good(title), degraded)
	case st.hatchLevel == hatch.Yellow:
		return compose("%s (degraded: %s)", caution(title), degraded)
	default:
		return compose("%s (degraded: %s)", bad(title), degraded)
	}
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

func (s *subject) workLine(st status) styled {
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
	switch {
	case !work.LastSaved.IsZero():
		return compose("%s; last checkpoint %s", changes, text.Ago(work.LastSaved, s.now))
	case work.Files > 0:
		return changes + "; no checkpoint of the files"
	default:
		return changes
	}
}
