package app

import (
	"fmt"
	"time"

	"coco/checks"
	"coco/checks/ctx"
	"coco/internal/app/screen"
)

const ctxIntroduction = "Session notes tell the next session what the task is, what was decided and what has already failed. " +
	"They are optional, and this project has none yet. `coco ctx save` starts them in .agent/, and these three rules then say when they need attention."

func printCtx(s *subject, report ctx.Report) {
	if !ctx.InUse(s.ws) {
		s.out.Hanging("", 0, ctxIntroduction)
		s.out.Say("")
	}
	if s.session != nil {
		s.out.Field("Session", "%s", s.sessionLine())
	}
	for _, outcome := range report.Outcomes {
		if outcome.Status != ctx.Warned {
			ruleField(s.out, outcome.Rule, string(outcome.Status)+": "+outcome.Reason)
		}
	}
	for _, waiver := range report.Waivers {
		name := waiver.ID + " for " + waiver.Rule
		switch waiver.Status {
		case ctx.Expired:
			ruleField(s.out, "Waiver", name+" EXPIRED on "+waiverExpiry(waiver))
		case ctx.Invalid:
			ruleField(s.out, "Waiver", name+" is invalid: "+waiver.Fault)
		case ctx.Active:
		}
	}
	for _, problem := range report.Problems {
		ruleField(s.out, "Not used", problem.Error())
	}
	for i, finding := range report.Findings() {
		if i > 0 || s.session != nil || len(report.Findings()) < len(report.Outcomes) {
			s.out.Say("")
		}
		printRuleFinding(s.out, finding)
	}
}

func ruleField(out *screen.Screen, label, sentence string) {
	out.Hanging(screen.Bold(fmt.Sprintf("%-*s", screen.LabelWidth, label)), screen.LabelWidth, sentence)
}

func printRuleFinding(out *screen.Screen, finding checks.Finding) {
	out.Say("%s %s", screen.Caution(finding.Label()+":"), finding.Summary)
	out.Hanging("  ", 2, finding.Detail)
	out.Hanging("  ", 2, finding.Advice)
	out.Say("  Next: %s", screen.Typed(finding.Next))
}

func waiverExpiry(waiver ctx.Waiver) string {
	if waiver.Expiry.IsZero() {
		return ""
	}
	return waiver.Expiry.Format(time.DateOnly)
}

type findingJSON struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Advice   string `json:"advice"`
	Next     string `json:"next"`
	Path     string `json:"path"`
	Line     *int   `json:"line"`
}

func newFindingJSON(f checks.Finding) findingJSON {
	return findingJSON{f.Rule, f.Severity, f.Message(), f.Advice, f.Next, f.Path, orNull(f.Line)}
}

func printCtxJSON(s *subject, report ctx.Report) error {
	type ruling struct {
		Rule   string `json:"rule"`
		Reason string `json:"reason"`
	}
	type waiver struct {
		ID     string           `json:"id"`
		Rule   string           `json:"rule"`
		Status ctx.WaiverStatus `json:"status"`
		Scope  []string         `json:"scope"`
		Expiry *string          `json:"expiry"`
		Owner  *string          `json:"owner"`
		Reason *string          `json:"reason"`
		Path   string           `json:"path"`
		Fault  *string          `json:"fault"`
	}
	out := struct {
		Session          *string               `json:"session"`
		Rules            map[string]ctx.Status `json:"rules"`
		Findings         []findingJSON         `json:"findings"`
		Exempt           []ruling              `json:"exempt"`
		Waived           []ruling              `json:"waived"`
		Waivers          []waiver              `json:"waivers"`
		FailedHypotheses *int                  `json:"failed_hypotheses"`
		Problems         []string              `json:"problems"`
	}{s.sessionID(), map[string]ctx.Status{}, []findingJSON{}, []ruling{}, []ruling{}, []waiver{}, &report.FailedHypotheses, []string{}}
	for _, outcome := range report.Outcomes {
		out.Rules[outcome.Rule] = outcome.Status
		switch outcome.Status {
		case ctx.Warned:
			out.Findings = append(out.Findings, newFindingJSON(outcome.Finding))
		case ctx.Exempt:
			out.Exempt = append(out.Exempt, ruling{outcome.Rule, outcome.Reason})
		case ctx.Waived:
			out.Waived = append(out.Waived, ruling{outcome.Rule, outcome.Reason})
		case ctx.Unknown:
			out.FailedHypotheses = nil
		default:
		}
	}
	for _, w := range report.Waivers {
		out.Waivers = append(out.Waivers, waiver{w.ID, w.Rule, w.Status, w.Scopes, orNull(waiverExpiry(w)), orNull(w.Owner), orNull(w.Reason), w.Source, orNull(w.Fault)})
	}
	for _, problem := range report.Problems {
		out.Problems = append(out.Problems, problem.Error())
	}
	return s.out.JSON(out)
}
