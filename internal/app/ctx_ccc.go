package app

import (
	"strconv"
	"strings"

	"coco/checks/ctx"
	"coco/internal/app/screen"
	"coco/internal/text"
)

// printCCC prints the report of Clean Code Codex, whose headings and fixed values these are.
func printCCC(out *screen.Screen, report ctx.Report) {
	out.Say("## Clean Code Codex Review — Context Check\n\n### ✅ Passing")
	var steps []string
	for _, outcome := range report.Outcomes {
		switch outcome.Status {
		case ctx.Passed:
			out.Say("- %s: %s", outcome.Rule, outcome.Reason)
		case ctx.Exempt:
			out.Say("- %s: exempt, as %s", outcome.Rule, outcome.Reason)
		}
	}
	out.Say("\n### ❌ Violations")
	cccHead(out, "Rule ID", "Severity", "Location", "Violation", "Proposed Fix")
	for _, finding := range report.Findings() {
		cccRow(out, finding.Rule, finding.Severity, finding.Path+":"+strconv.Itoa(max(finding.Line, 1)), finding.Message(), "`"+finding.Next+"`")
		steps = append(steps, finding.Rule+": "+finding.Advice+" Run `"+finding.Next+"`.")
	}
	if len(steps) == 0 {
		cccRow(out, "—", "—", "—", "No violations found", "—")
	}
	steps = append(steps, printCCCWaivers(out, report.Waivers)...)
	if report.FailedHypotheses > 0 {
		out.Say("\n### 📊 Metrics\n- Failed hypotheses: %d", report.FailedHypotheses)
	}
	out.Say("\n### 🔧 Actions Taken\nNone — report-only mode\n\n### ⏭ Next Steps")
	for _, problem := range report.Problems {
		steps = append(steps, problem.Error()+".")
	}
	if len(steps) == 0 {
		steps = []string{"None."}
	}
	for i, step := range steps {
		out.Say("%d. %s", i+1, text.Line(step))
	}
}

// printCCCWaivers returns a step for each invalid waiver, which the table has no status for.
func printCCCWaivers(out *screen.Screen, waivers []ctx.Waiver) (steps []string) {
	listed := false
	for _, waiver := range waivers {
		if waiver.Status == ctx.Invalid {
			steps = append(steps, "Correct the waiver "+waiver.ID+": "+waiver.Fault+".")
			continue
		}
		if !listed {
			out.Say("\n### ⚠️ Waivers")
			cccHead(out, "Waiver ID", "Rule ID", "Scope", "Expiry", "Status")
		}
		listed = true
		cccRow(out, waiver.ID, waiver.Rule, strings.Join(waiver.Scopes, ", "), waiverExpiry(waiver), strings.Replace(string(waiver.Status), "expired", "EXPIRED", 1))
	}
	return steps
}

func cccHead(out *screen.Screen, titles ...string) {
	cccRow(out, titles...)
	out.Say("|%s", strings.Repeat("---|", len(titles)))
}

func cccRow(out *screen.Screen, cells ...string) {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.ReplaceAll(text.Line(cell), "|", `\|`) + " |"
	}
	out.Say("%s", row)
}
