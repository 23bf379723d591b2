package health

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/text"
	"coco/recovery"
)

const alreadyKept = "coco's history already holds the agent's changes to the files"

// advisoryNotice is the first, gentle notice.
func advisoryNotice(gauge Gauge) engine.Text {
	facts := "coco: Context is " + gauge.percent() + " full (" + gauge.figures() + ")."
	if gauge.OverLimit {
		facts += " That is past the max_tokens setting."
	}
	return engine.Text{
		User:  facts + " `coco checkpoint` saves the work and the task.",
		Model: facts + " `coco checkpoint` saves the work and the task without changing any source file. This is information only; the work can go on.",
	}
}

// criticalNotice gives the recovery matrix's advice. A nil assessment means that
// git did not answer in time.
func criticalNotice(gauge Gauge, assessment *recovery.Assessment, state [3]string) engine.Text {
	lines := []string{gauge.criticalLine()}
	recommendation, step := "unknown (git did not answer in time)", "coco recover"
	if assessment != nil {
		recommendation, step = assessment.Action.Title(), assessment.Next()
	}
	lines = append(lines, "Recovery recommendation: "+recommendation, "Your state:")
	for _, line := range state {
		lines = append(lines, "  "+line)
	}
	facts := strings.Join(lines, "\n") + "\nRecommended next step: "
	return engine.Text{
		User: facts + step,
		// An agent in an automatic mode would run whatever is named here.
		Model: facts + "coco checkpoint\nThat saves the work and the task, and commits nothing. " +
			"Committing is the user's decision; they have been told. The work can go on.",
	}
}

func (g Gauge) criticalLine() string {
	line := "coco: CRITICAL — Context at " + g.percent() + " capacity (" + g.figures() + ")."
	if g.CompactionDue() {
		return line + " Compaction is due."
	}
	if g.Window.CompactAt > 0 {
		return line + " The client compacts at about " + text.Number(g.Window.CompactAt) + "."
	}
	return line
}

func (g Gauge) percent() string {
	if g.Estimated() {
		return "an estimated " + text.Percent(g.Utilization())
	}
	return text.Percent(g.Utilization())
}

func (g Gauge) figures() string {
	figures := text.Number(g.Tokens) + " of " + text.Number(g.Window.Size) + " tokens"
	if g.Window.Source == agent.Assumed || g.Window.Source == agent.Inferred || g.Window.Source == agent.Learned {
		figures += ", window " + string(g.Window.Source)
	}
	return figures
}
