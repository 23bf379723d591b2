package cocoplus

import (
	"fmt"
	"strings"
	"testing"
)

func TestSecondEyeLayouts(t *testing.T) {
	const want = "SE-001 No rollback true; SE-002 Naming false"
	for name, report := range map[string]string{
		"headings": "### Finding SE-001: No rollback [BLOCKING] [HITL]\nSE-002 is related.\n### Finding SE-002: Naming [MINOR]\nNot blocking.\n",
		"fields":   "## SE-001 — No rollback\n\n**Evidence:**\n\n**Severity:** blocking\n## SE-002 — Naming\n- Severity: nit\n",
		"list":     "1. [BLOCKING] [HITL] **SE-001**: No rollback\n2. [SE-002] Naming [severity:nit]\n",
		"bold":     "**SE-001: No rollback**\n[severity:blocking]\n\n**SE-002: Naming**\n",
		"groups":   "## [Devil's Advocate] Findings\n- SE-001 No rollback\n- SE-002 Naming [MINOR]\n",
		"repeated": "## Blocking Findings\n- SE-001 No rollback\n## Nits\n- SE-002 Naming\n## Traceability\n| SE-001 | Risk |\n",
		"table":    "| Id | Title | Class |\n|--|--|--|\n| SE-001 | No rollback | BLOCKING |\n| SE-002 | Naming | MINOR |\n",
		"fenced":   "- SE-001 No rollback [BLOCKING]\n- SE-002 Naming\n```\nSE-003 An example\n```\n- CASE-004 Another thing\n",
	} {
		var got []string
		for _, finding := range findingsIn(report) {
			title, _, _ := strings.Cut(finding.Title, " |")
			got = append(got, fmt.Sprint(finding.ID, " ", title, " ", finding.Blocking))
		}
		if joined := strings.Join(got, "; "); joined != want {
			t.Errorf("%s: got %q, want %q", name, joined, want)
		}
	}
}
