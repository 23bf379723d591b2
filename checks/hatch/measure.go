package hatch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"coco/checks/ctx"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
)

const (
	compactionLimit = 2
	namesShown      = 5
	// latestCalls is how far back trouble still counts as going on.
	latestCalls = 3
)

func (s Subject) tokens() string {
	if s.Gauge.Estimated() {
		return "an estimated " + text.Count(s.Gauge.Tokens, "token")
	}
	return text.Count(s.Gauge.Tokens, "token")
}

// isNewlyFull is true at the event that takes a context past its limit.
func (s Subject) isNewlyFull() bool {
	return s.Gauge.Tokens > s.profile().tokenLimit() && s.Session.Once("hatch-long-"+strconv.Itoa(s.Session.Meter.Compactions))
}

func (s Subject) recall(notes.SessionState) Check {
	profile, compactions := s.profile(), s.Session.Meter.Compactions
	isPastLimit := s.Gauge.Tokens > profile.tokenLimit()
	var passed []string
	if isPastLimit {
		passed = append(passed, s.tokens()+", past the limit of "+text.Number(profile.tokenLimit()))
	}
	if s.Session.TurnsInEpoch > profile.TurnLimit {
		passed = append(passed, text.Count(s.Session.TurnsInEpoch, "turn")+", past the limit of "+text.Number(profile.TurnLimit))
	}
	if compactions >= compactionLimit {
		passed = append(passed, fmt.Sprintf("compacted %d times", compactions))
	}
	switch {
	case len(passed) > 0:
		check := verdict(Degraded, strings.Join(passed, "; "))
		check.aged = !isPastLimit && compactions < compactionLimit
		check.full = s.Gauge.Tokens >= (profile.tokenLimit()+3*profile.Window)/4
		return check
	case s.Gauge.Tokens == 0 && s.Session.Turns == 0:
		return verdict(Unassessed, "no turn or token reading seen")
	}
	return Check{Status: Healthy, evidence: func() string {
		tokens := "tokens unknown"
		if s.Gauge.Tokens > 0 {
			tokens = s.tokens() + " of " + text.Number(profile.tokenLimit())
		}
		return fmt.Sprintf("turn %d of %d; %s; %s", s.Session.TurnsInEpoch, profile.TurnLimit, tokens, text.Count(compactions, "compaction"))
	}}
}

func (s Subject) progress(recorded notes.SessionState) Check {
	stretches := s.stretches()
	if len(stretches) > 0 {
		check := symptom(stretches[0].Describe)
		check.depth, check.inWords = stretches[0].Depth, !slices.ContainsFunc(stretches, isInCalls)
		check.symptom = slices.ContainsFunc(stretches, s.isGoingOn)
		return check
	}
	t := s.trail()
	repeated, count := t.mostRepeated()
	if count >= repeatLimit {
		check := symptom(func() string {
			return fmt.Sprintf("%s gave the same result %d times with no edit between", quoteCall(repeated), count)
		})
		check.symptom = s.isNews(repeated)
		return check
	}
	name, returns := s.cycling()
	if name != "" {
		return symptom(func() string { return fmt.Sprintf("%s returned to earlier content %d times", text.Path(name), returns) })
	}
	hypotheses, exceeded := ctx.HypothesisBudgetExceeded(recorded)
	if exceeded {
		return symptom(func() string {
			return fmt.Sprintf("%d failed hypotheses in %s (CTX-2)", hypotheses, strings.Join(recorded.Sources, " and "))
		})
	}
	if len(t) == 0 {
		return verdict(Unassessed, "no tool call seen")
	}
	return verdict(Healthy, "no loop in the last "+text.Count(min(len(t), recentCalls), "call"))
}

// isGoingOn reports whether a stretch has shown itself just now. It stays on
// record for longer, in case its trouble has only been put aside.
func (s Subject) isGoingOn(stretch session.Stretch) bool {
	if stretch.Last.Turn != s.Session.Turns {
		return false
	}
	return stretch.Sign.IsWords() || s.Session.Calls-stretch.Last.Call < latestCalls
}

// isNews reports whether a call that went wrong is one of the very latest, and more than a patch that did not apply.
func (s Subject) isNews(call session.Call) bool {
	return !call.Unapplied && call.Turn == s.Session.Turns && slices.Contains(session.Latest(s.trail(), latestCalls), call)
}

func (s Subject) errors(notes.SessionState) Check {
	t := s.trail()
	if len(t) == 0 {
		return verdict(Unassessed, "no tool call seen")
	}
	failures := t.streak()
	if len(failures) >= repeatLimit {
		check := symptom(func() string { return describeStreak(failures) })
		check.symptom = s.isNews(failures[len(failures)-1])
		return check
	}
	// Errors with different causes are no symptom, however many.
	all, failed := t.failureCounts()
	check := Check{Status: Healthy, evidence: func() string {
		evidence := fmt.Sprintf("%d of the last %s failed", failed, text.Count(len(t), "call"))
		if all > failed {
			evidence += fmt.Sprintf(", besides %d that passed after an edit", all-failed)
		}
		return evidence
	}}
	if t.overRate(failed) {
		check.Status = Degraded
	}
	return check
}
