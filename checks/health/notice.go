package health

import (
	"fmt"
	"strings"

	"coco/checks"
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
	"coco/recovery"
)

// Crossing returns the level that is now due to be announced, and marks it as
// said. Each is due once between compactions, however the reading dips.
func Crossing(state *session.Record, gauge Gauge) (level Level, due bool) {
	key := func(name string) string { return fmt.Sprint("health/", name, "/", state.Meter.Compactions) }
	if gauge.Level != Advisory && gauge.Level != Critical {
		return gauge.Level, false
	}
	// A window that has turned out larger has thresholds of its own.
	meter := &state.Meter
	if meter.NoticedIn > 0 && gauge.Window.Size > meter.NoticedIn*11/10 {
		state.Unsay(key("advisory"))
		state.Unsay(key("critical"))
	}
	meter.NoticedIn = max(meter.NoticedIn, gauge.Window.Size)
	overLimit := gauge.OverLimit && state.Once(key("limit"))
	advisory := (gauge.Level == Critical || gauge.Tokens >= gauge.AdvisoryAt) && state.Once(key("advisory"))
	if gauge.Level == Critical && state.Once(key("critical")) {
		return Critical, true
	}
	return Advisory, advisory || overLimit
}

// AdvisoryNotice is the first, gentle notice.
func AdvisoryNotice(gauge Gauge) checks.Notice {
	facts := "coco: Context is " + gauge.percent() + " full (" + gauge.figures() + ")."
	if gauge.OverLimit {
		facts += " That is past the max_tokens setting."
	}
	return checks.Notice{
		User:  facts + " `coco checkpoint` saves the work and the task.",
		Model: facts + " `coco checkpoint` saves the work and the task without changing any source file. This is information only; the work can go on.",
	}
}

// CriticalNotice gives the recovery matrix's advice. A nil assessment means that
// git did not answer in time.
func CriticalNotice(gauge Gauge, assessment *recovery.Assessment) checks.Notice {
	lines := []string{"coco: CRITICAL — Context at " + gauge.percent() + " capacity (" + gauge.figures() + ")."}
	if gauge.CompactionDue() {
		lines[0] += " Compaction is due."
	} else if gauge.Window.CompactAt > 0 {
		lines[0] += " The client compacts at about " + text.Number(gauge.Window.CompactAt) + "."
	}
	recommendation, step := "unknown (git did not answer in time)", "coco recover"
	if assessment != nil {
		recommendation, step = assessment.Action.Title(), "coco recover --apply"
	}
	lines = append(lines, "Recovery recommendation: "+recommendation, "Your state:")
	for _, line := range assessment.StateLines() {
		lines = append(lines, "  "+line)
	}
	facts := strings.Join(lines, "\n") + "\nRecommended next step: "
	return checks.Notice{
		User: facts + step,
		// An agent in an automatic mode would run whatever is named here.
		Model: facts + "coco checkpoint\nThat saves the work and the task, and commits nothing. " +
			"Committing is the user's decision; they have been told. The work can go on.",
	}
}

func (g Gauge) percent() string {
	if g.Estimated() {
		return "an estimated " + text.Percent(g.Utilization())
	}
	return text.Percent(g.Utilization())
}

func (g Gauge) figures() string {
	figures := text.Number(g.Tokens) + " of " + text.Number(g.Window.Size) + " tokens"
	if g.Window.Source == agent.Assumed || g.Window.Source == agent.Inferred {
		figures += ", window " + string(g.Window.Source)
	}
	return figures
}
