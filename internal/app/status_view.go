package app

import (
	"slices"
	"strings"

	"coco/checks/ctx"
	"coco/checks/hatch"
	"coco/checks/health"
	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

func printStatus(s *subject, st status) {
	s.out.Field("Session", "%s", st.health.subject)
	st.health.printContext(s.out)
	ahead := forecast(st.health.gauge)
	if ahead != "" && s.session != nil && s.session.IsLive(s.now) {
		s.out.Field("", "%s", ahead)
	}
	s.out.Field("Hatch", "%s", switchedOr(s.settings.Hatch.Enabled, st.hatchLine()))
	if st.evidence != "" {
		s.out.FoldedField(screen.Bold, "", st.evidence)
	}
	if len(st.findings) == 0 && s.ws.InGit() && ctx.InUse(s.ws) {
		s.out.Field("Ctx", "%s", switchedOr(s.settings.Ctx.Enabled, screen.Good("no findings")))
	}
	label := "Ctx"
	for _, finding := range st.findings {
		s.out.Field(label, "%s %s", screen.Caution(finding.Rule), text.Clip(finding.Summary, s.out.Width-screen.LabelWidth-len(finding.Rule)-1))
		label = ""
	}
	if st.check.Name != "" {
		s.out.Field("Checks", "%s", st.checkLine())
		if way, found := hatch.WayBackToGreen(s.session); found && s.settings.History.Enabled && !s.isReplay() {
			s.out.Field("", "%s goes back to when it passed", screen.Typed(s.runThere(way.Command+s.sessionFlag())))
		}
	}
	s.out.Field("Work", "%s", workLine(s, st))
	if work := st.health.assessment; work != nil && work.UntoldLoss() != nil {
		s.out.Field("Missing", "%s", screen.Bad(work.Loss.String()))
	}
	st.cover.print(s.out)
	printLosses(s.out, st.losses, s.now)
	printOthersInNeed(s.out, st.others)
	s.out.Say("")
	s.out.Field("Next", "%s", nextLine(s, st))
}

// nextLine never says "nothing to do" under a line that looks like trouble without saying why.
func nextLine(s *subject, st status) screen.Styled {
	switch {
	case st.next.Command != "":
		return screen.Compose("%s  %s", screen.Typed(st.next.Command), screen.Faint(st.next.Why))
	case slices.ContainsFunc(st.cover.Lapses, history.Lapse.IsUrgent):
		return "make room for the history, as above"
	case s.session == nil:
		return "start your agent here; coco follows it from the first prompt"
	case s.session.State(s.now) == session.CutOff:
		return screen.Compose("the agent was cut off; tell it to go on, or run %s", screen.Inline("coco resume AGENT"))
	case s.session.Asking && s.session.IsLive(s.now):
		return "answer the agent, which is waiting for you"
	case st.check.Failed && !st.check.Edited:
		return "nothing for coco to do; that check still has to pass"
	case st.check.Edited:
		return "nothing for coco to do; that check has not run on the latest changes"
	case len(st.findings) > 0:
		return screen.Compose("nothing urgent; %s says more of the findings", screen.Inline("coco ctx"))
	case !s.session.IsLive(s.now):
		return screen.Compose("nothing to do; %s sums that session up", screen.Inline("coco report"))
	case st.health.gauge.Level == health.Advisory:
		return "nothing to do yet; coco says so when the context is critical"
	default:
		return "nothing to do; carry on"
	}
}

func switchedOr(enabled bool, line screen.Styled) screen.Styled {
	if !enabled {
		return screen.Faint("switched off")
	}
	return line
}

func (st status) hatchLine() screen.Styled {
	title, degraded := st.hatchLevel.Title(), strings.Join(st.degraded, ", ")
	switch {
	case st.hatchLevel == hatch.Unknown:
		return "unknown (nothing to assess yet)"
	case degraded == "":
		return screen.Good(title) + " (no sign that the agent is stuck or drifting)"
	case st.hatchLevel == hatch.Green:
		return screen.Compose("%s (one weak sign, too little to act on: %s)", screen.Good(title), degraded)
	case st.hatchLevel == hatch.Yellow:
		return screen.Compose("%s (degraded: %s)", screen.Caution(title), degraded)
	default:
		return screen.Compose("%s (degraded: %s)", screen.Bad(title), degraded)
	}
}

func (st status) checkCommand() string { return secret.Mask(text.Line(st.check.Name)) }

func (st status) checkLine() screen.Styled {
	command := text.Clip(st.checkCommand(), 34)
	switch {
	case st.check.Failed && st.check.Edited:
		return screen.Compose("%s: %s", screen.Bad("last run red, changed since"), command)
	case st.check.Failed:
		return screen.Compose("%s: %s", screen.Bad("last run red"), command)
	case st.check.Edited && st.check.Unproved:
		return screen.Compose("%s: %s", screen.Caution("changed since the last run"), command)
	case st.check.Edited:
		return screen.Compose("%s: %s", screen.Caution("changed since the last green run"), command)
	case st.check.Unproved:
		return screen.Compose("last run %s: %s", st.check.Verdict(), command)
	default:
		return screen.Compose("%s: %s", screen.Good("last run green"), command)
	}
}

func workLine(s *subject, st status) screen.Styled {
	work := st.health.assessment
	if !s.ws.InGit() {
		return "not in a git repository, so there are no checkpoints"
	}
	if work == nil {
		return "unknown (git did not answer)"
	}
	changes := screen.Good("nothing uncommitted")
	if work.Files > 0 {
		changes = screen.Compose("%s (%s)", screen.Caution(text.Count(work.Files, "uncommitted file")), text.Count(work.Lines, "line"))
	}
	if work.MassDeletion {
		changes = screen.Compose("%s, %s", changes, screen.Bad(text.Number(len(work.Deleted))+" deleted"))
	}
	switch {
	case !work.LastSaved.IsZero():
		return screen.Compose("%s; last checkpoint %s", changes, text.Ago(work.LastSaved, s.now))
	case work.Files > 0:
		return changes + "; no checkpoint of the files"
	default:
		return changes
	}
}
