package ctx

import (
	"coco/checks"
	"coco/internal/config"
	"coco/internal/notes"
	"coco/internal/text"
)

const (
	// HypothesisRule is the id of the rule on failed hypotheses.
	HypothesisRule = "CTX-2"
	// hypothesisBudget is how many failed hypotheses call for a pause.
	hypothesisBudget = 3
)

// hypothesisLimit is CTX-2: after three distinct failed hypotheses, debugging
// should pause to sum up what is ruled out.
//
// A pause that is noted under Decisions or is in progress exempts, as does a
// fresh start, each until three more come. So does a HANDOFF.json that is at
// least as new and lists fewer than three.
func hypothesisLimit() rule {
	return rule{
		id: HypothesisRule, alias: "SESS-2", next: "coco ctx pause",
		advice:  "Before another hypothesis, sum up in " + notes.SessionFile + " what is ruled out, and go on from confirmed facts only.",
		enabled: func(settings config.Ctx) bool { return settings.Ctx2 },
		detect:  detectHypotheses,
		exemption: func(facts Facts) string {
			if facts.Task.Fresh && len(failedHypotheses(facts.State))-facts.Task.SetAside < hypothesisBudget {
				return startedFresh + ", so they belong to an earlier task"
			}
			return recordedExemption(facts.State)
		},
	}
}

func detectHypotheses(facts Facts) Outcome {
	hypotheses := failedHypotheses(facts.State)
	count := text.Number(len(hypotheses))
	switch {
	case facts.State.Session.Fault != nil && !facts.State.Handoff.Usable:
		return Outcome{Status: Unknown, Reason: notes.SessionFile + " could not be read"}
	case len(hypotheses) == 0:
		return passed("no failed hypotheses are recorded")
	case len(hypotheses) < hypothesisBudget:
		return passed("failed hypotheses: " + count + "; a pause is due at " + text.Number(hypothesisBudget))
	}
	// Only the count is told: a hook must not put a repository's own text before the model unasked.
	detail := "No pause is noted under Decisions."
	if since, paused := notes.SincePause(facts.State.Decisions, hypotheses, hypothesisBudget); paused {
		detail = text.Number(since) + " have come since the last pause."
	}
	return Outcome{Status: Warned, Condition: count, Finding: checks.Finding{
		Summary: count + " failed hypotheses recorded — context-hygiene pause recommended.", Detail: detail, Line: facts.State.Session.HypothesesLine,
	}}
}

// HypothesisBudgetExceeded is CTX-2 with the exemptions that the session files
// give. count is the number of failed hypotheses on record.
func HypothesisBudgetExceeded(state notes.SessionState) (count int, exceeded bool) {
	count = len(failedHypotheses(state))
	return count, count >= hypothesisBudget && recordedExemption(state) == ""
}

// failedHypotheses are SESSION.md's; HANDOFF.json stands in for a missing one.
func failedHypotheses(state notes.SessionState) []string {
	if state.Session.Usable {
		return state.Session.FailedHypotheses
	}
	return state.Handoff.FailedHypotheses
}

func recordedExemption(state notes.SessionState) (reason string) {
	since, paused := notes.SincePause(state.Decisions, failedHypotheses(state), hypothesisBudget)
	switch {
	case paused && since < hypothesisBudget:
		return "a context-hygiene pause is noted under Decisions"
	case notes.IsPausePhase(state.Phase) && since < 2*hypothesisBudget:
		return "a context-hygiene pause is in progress"
	case state.HandoffCurrent && len(state.Handoff.FailedHypotheses) < hypothesisBudget:
		return notes.HandoffFile + " is at least as new and lists " + text.Number(len(state.Handoff.FailedHypotheses))
	}
	return ""
}
