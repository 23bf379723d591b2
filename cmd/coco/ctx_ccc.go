package main

import (
	"strconv"
	"strings"

	"coco/checks/ctx"
	"coco/internal/text"
)

// printCCC prints the report of Clean Code Codex, whose headings and fixed values these are.
func printCCC(report ctx.Report) {
	say("## Clean Code Codex Review — Context Check\n\n### ✅ Passing")
	var steps []string
	for _, outcome := range report.Outcomes {
		switch outcome.Status {
		case ctx.Passed:
			say("- %s: %s", outcome.Rule, outcome.Reason)
		case ctx.Exempt:
			say("- %s: exempt, as %s", outcome.Rule, outcome.Reason)
		}
	}
	say("\n### ❌ Violations")
	cccHead("Rule ID", "Severity", "Location", "Violation", "Proposed Fix")
	for _, finding := range report.Findings() {
		cccRow(finding.Rule, finding.Severity, finding.Path+":"+strconv.Itoa(max(finding.Line, 1)), finding.Message(), "`"+finding.Next+"`")
		steps = append(steps, finding.Rule+": "+finding.Advice+" Run `"+finding.Next+"`.")
	}
	if len(steps) == 0 {
		cccRow("—", "—", "—", "No violations found", "—")
	}
	steps = append(steps, printCCCWaivers(report.Waivers)...)
	if report.FailedHypotheses > 0 {
		say("\n### 📊 Metrics\n- Failed hypotheses: %d", report.FailedHypotheses)
	}
	say("\n### 🔧 Actions Taken\nNone — report-only mode\n\n### ⏭ Next Steps")
	for _, problem := range report.Problems {
		steps = append(steps, problem.Error()+".")
	}
	if len(steps) == 0 {
		steps = []string{"None."}
	}
	for i, step := range steps {
		say("%d. %s", i+1, text.Line(step))
	}
}

// printCCCWaivers returns a step for each invalid waiver, which the table has no status for.
func printCCCWaivers(waivers []ctx.Waiver) (steps []string) {
	listed := false
	for _, waiver := range waivers {
		if waiver.Status == ctx.Invalid {
			steps = append(steps, "Correct the waiver "+waiver.ID+": "+waiver.Fault+".")
			continue
		}
		if !listed {
			say("\n### ⚠️ Waivers")
			cccHead("Waiver ID", "Rule ID", "Scope", "Expiry", "Status")
		}
		listed = true
		cccRow(waiver.ID, waiver.Rule, strings.Join(waiver.Scopes, ", "), waiverExpiry(waiver), strings.Replace(string(waiver.Status), "expired", "EXPIRED", 1))
	}
	return steps
}

func cccHead(titles ...string) {
	cccRow(titles...)
	say("|%s", strings.Repeat("---|", len(titles)))
}

func cccRow(cells ...string) {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.ReplaceAll(text.Line(cell), "|", `\|`) + " |"
	}
	say("%s", row)
}
