package health

import (
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/engine"
	"coco/recovery"
)

// gitBudget is how long a notice waits for git before it goes out without the state.
const gitBudget = 100 * time.Millisecond

const (
	advisoryKey = "health/advisory"
	criticalKey = "health/critical"
	limitKey    = "health/limit"
)

// Rule announces each level once between compactions, however the reading dips.
func Rule(step *engine.Step) ([]engine.Notice, error) {
	settings, meter := step.Settings.Health, &step.Record.Meter
	audience := engine.User
	if settings.TellsModel() {
		audience = engine.Model
	}
	if !settings.Enabled || step.Event.SubAgent {
		return nil, nil
	}
	gauge, err := MeasureSession(step.World.WorkTree(), meter, settings)
	if step.World.Disk() == nil {
		withHindsight(step, gauge.Window)
	}
	if meter.Rewound && gauge.Tokens > 0 {
		meter.Rewound = false
		rearmAbove(step, gauge)
	}
	if (gauge.Level != Advisory && gauge.Level != Critical) || (step.Event.Kind != agent.AfterTool && step.Event.Kind != agent.Prompt) {
		return nil, err
	}
	// A window that has turned out larger has thresholds of its own.
	if meter.NoticedIn > 0 && gauge.Window.Size > meter.NoticedIn*11/10 {
		step.Rearm(engine.AtCompaction, advisoryKey, criticalKey)
	}
	meter.NoticedIn = max(meter.NoticedIn, gauge.Window.Size)
	var keys []string // the gravest first
	if gauge.Level == Critical {
		keys = append(keys, criticalKey)
	}
	if gauge.Level == Critical || gauge.Tokens >= gauge.AdvisoryAt {
		keys = append(keys, advisoryKey)
	}
	if gauge.OverLimit {
		keys = append(keys, limitKey)
	}
	var notices []engine.Notice
	for i, key := range keys {
		level := Advisory
		if key == criticalKey {
			level = Critical
		}
		notices = append(notices, engine.Notice{
			Kind: string(level), Key: key, Covers: keys[i+1:], Rearm: engine.AtCompaction, Audience: audience,
			Given: func() { step.Record.Noticed = true },
			Words: func() (engine.Text, error) { return words(step, level, gauge) },
		})
	}
	return notices, err
}

// rearmAbove lets the levels that a rewind has gone back below be announced again.
func rearmAbove(step *engine.Step, gauge Gauge) {
	if gauge.Level != Critical {
		step.Rearm(engine.AtCompaction, criticalKey)
	}
	if gauge.Tokens < gauge.AdvisoryAt {
		step.Rearm(engine.AtCompaction, advisoryKey)
	}
	if !gauge.OverLimit {
		step.Rearm(engine.AtCompaction, limitKey)
	}
}

func words(step *engine.Step, level Level, gauge Gauge) (text engine.Text, err error) {
	text = advisoryNotice(gauge)
	ws := step.World.WorkTree()
	switch {
	case level != Critical:
	case ws == nil:
		text = engine.Text{User: gauge.criticalLine(), Model: gauge.criticalLine() + " The work can go on."}
	default:
		site := recovery.Site{Workspace: ws, Session: step.Record, Now: step.World.Now(), Context: clock.Until(time.Now().Add(clock.Limit(gitBudget)))}
		var assessment *recovery.Assessment
		assessment, err = site.Assess()
		text = criticalNotice(gauge, assessment, assessment.StateLines())
		if assessment == nil {
			text = criticalNotice(gauge, nil, site.SeenState())
		} else if assessment.Files > 0 && isInHistory(step) {
			text.User, text.Model = text.User+"\n"+alreadyKept+": `coco history` lists them.", text.Model+"\n"+alreadyKept+"."
		}
	}
	if !step.Settings.Health.TellsModel() {
		text.Model = ""
	}
	return text, err
}
