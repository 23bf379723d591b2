// Package ctx holds the three session-hygiene rules: CTX-1 (stale or absent
// session state), CTX-2 (too many failed hypotheses) and CTX-3 (no codebase brief).
//
// A caller gathers Facts: the session files, the Task as the person's words
// tell it, and the Change as git or the agent's writes show it. Check puts
// them to each rule, and then to the waivers. A rule is a value in a file of its
// own, and does no I/O.
package ctx

import (
	"slices"
	"time"

	"coco/checks"
	"coco/internal/config"
	"coco/internal/notes"
)

// Facts are all that the rules ask about.
type Facts struct {
	Root   string // top of the work tree
	Now    time.Time
	State  notes.SessionState
	Task   Task
	Change Change
	// Told, if set, says which findings a hook has no need to hear of again. They
	// come out exempt at once, which spares the look at the diff and the waivers.
	Told func(Outcome) bool

	// brief says what stands as the codebase brief. It is a function because
	// finding out reads files, and most tasks never need it.
	brief func() string
}

// Status is how a rule came out.
type Status string

// The ways in which a rule can come out.
const (
	Passed  Status = "passed"
	Warned  Status = "warned"
	Exempt  Status = "exempt"
	Waived  Status = "waived"
	Unknown Status = "unknown" // its file could not be read
	Off     Status = "off"
)

// Outcome is one rule's result.
type Outcome struct {
	Rule   string
	Status Status
	// Reason says why the rule passed or is exempt, waived, unknown or off.
	Reason string
	// Finding is set when the rule is warned or waived.
	Finding checks.Finding
	// Condition tells one cause of a finding from another. Unlike the finding's
	// words, it stays the same as time passes.
	Condition string
}

// Report is the result of all three rules.
type Report struct {
	Outcomes         []Outcome
	FailedHypotheses int
	Waivers          []Waiver // those that bear on a finding
	Problems         []error  // files that could not be used
}

// Findings returns the findings that stand.
func (r Report) Findings() []checks.Finding {
	var findings []checks.Finding
	for _, outcome := range r.Outcomes {
		if outcome.Status == Warned {
			findings = append(findings, outcome.Finding)
		}
	}
	return findings
}

// rule is one of the three.
type rule struct {
	id      string
	alias   string // its id since Composable Code Codex 4
	advice  string
	next    string
	enabled func(config.Ctx) bool
	// detect says whether the prohibited pattern is there.
	detect func(Facts) Outcome
	// exemption gives the reason why the pattern is allowed here, or "".
	exemption func(Facts) string
}

func rules() []rule { return []rule{staleState(), hypothesisLimit(), missingBrief()} }

func (r rule) judge(facts Facts, settings config.Ctx) Outcome {
	if !settings.Enabled || !r.enabled(settings) {
		return Outcome{Rule: r.id, Status: Off, Reason: "switched off in the settings"}
	}
	outcome := r.detect(facts)
	outcome.Rule = r.id
	if outcome.Status != Warned {
		return outcome
	}
	if facts.Told != nil && facts.Told(outcome) {
		return Outcome{Rule: r.id, Status: Exempt, Reason: "it has been said already"}
	}
	reason := r.exemption(facts)
	if reason != "" {
		return Outcome{Rule: r.id, Status: Exempt, Reason: reason}
	}
	finding := &outcome.Finding
	finding.Rule, finding.Severity, finding.Advice, finding.Next, finding.Path = r.id, "WARN", r.advice, r.next, notes.SessionFile
	if r.id == HypothesisRule && !facts.State.Session.Usable && facts.State.Handoff.Usable {
		finding.Path = notes.HandoffFile
	}
	return outcome
}

// Check runs the rules that are switched on.
func Check(facts Facts, settings config.Ctx) Report {
	facts.brief = func() string { return recordedBrief(facts.Root, facts.State) }
	report := Report{
		FailedHypotheses: len(failedHypotheses(facts.State)),
		Problems:         slices.DeleteFunc([]error{facts.State.Session.Fault, facts.State.Handoff.Fault}, func(err error) bool { return err == nil }),
	}
	for _, rule := range rules() {
		report.Outcomes = append(report.Outcomes, rule.judge(facts, settings))
	}
	if len(report.Findings()) > 0 {
		report.waive(facts)
		report.fitAdvice(facts.Root)
	}
	return report
}

func passed(reason string) Outcome { return Outcome{Status: Passed, Reason: reason} }
