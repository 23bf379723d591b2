package ctx

import (
	"coco/internal/notes"
	"coco/internal/text"
)

// hypothesisBudget is how many failed hypotheses call for a pause.
const hypothesisBudget = 3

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
