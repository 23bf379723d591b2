package hatch

import (
	"slices"
	"strconv"
	"strings"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/text"
)

const namesInNotice = 10

// Rule tells the model of stale files, of a failure that keeps coming, and of a rise in the level.
func Rule(step *engine.Step) ([]engine.Notice, error) {
	event := step.Event
	resumed := event.Kind == agent.SessionStart && event.Start == agent.Resumed
	if !step.Settings.Hatch.Enabled || !step.Reaches(engine.Model) || (event.Kind != agent.AfterTool && event.Kind != agent.Prompt && !resumed) {
		return nil, nil
	}
	s := Subject{Workspace: step.World.WorkTree(), Session: step.Record, Settings: step.Settings.Hatch, Now: step.World.Now()}
	// A fault in the meter file is health's to report; the gauge holds regardless.
	s.Gauge, _ = health.MeasureSession(s.Workspace, &s.Session.Meter, step.Settings.Health)
	files, failure := s.staleFiles(), s.thirdFailure(step)
	notices := slices.Concat(files, failure)
	if s.mayHaveRisen(step) {
		notices = append(notices, s.rise(files != nil, failure != nil)...)
	}
	return notices, nil
}

// toModel puts its notice into words only after the session's lock is released, as masking is slow.
func toModel(kind, key string, words func() string) engine.Notice {
	return engine.Notice{Kind: kind, Key: key, Audience: engine.Model, Words: func() (engine.Text, error) {
		return engine.Text{Model: "coco: " + words()}, nil
	}}
}

func (s Subject) staleFiles() []engine.Notice {
	ledger := s.Session.Ledger()
	changed := slices.DeleteFunc(ledger.Stale(), func(file session.StaleFile) bool { return file.Told })
	if len(changed) == 0 || !s.checks("files") {
		return nil
	}
	them, copies := "it", "Your copy of it is"
	if len(changed) > 1 {
		them, copies = "them", "Your copies of them are"
	}
	notice := toModel("stale-file", "", func() string {
		return text.Paths(staleNames(changed), namesInNotice) + " changed on disk since you last read or wrote " + them +
			", outside your own tool calls. " + copies + " out of date."
	})
	notice.Given = ledger.MarkStaleTold
	return []engine.Notice{notice}
}

func (s Subject) thirdFailure(step *engine.Step) []engine.Notice {
	if !s.checks("errors") || !s.Session.Eventful {
		return nil
	}
	recent := s.trail().recent()
	for _, c := range slices.Backward(recent) {
		failures := recent.unresolved(c)
		notice := toModel("same-failure", "hatch-failure-"+strconv.FormatUint(uint64(c.Result), 36), func() string {
			return describeStreak(failures) + ". The attempts so far have not changed the result, so an assumption behind them may be wrong."
		})
		if len(failures) >= repeatLimit && step.IsDue(notice) {
			return []engine.Notice{notice}
		}
	}
	return nil
}

// mayHaveRisen spares an ordinary call the assessment, which reads the session notes.
func (s Subject) mayHaveRisen(step *engine.Step) bool {
	_, repeats := s.trail().mostRepeated()
	mayConcern := func(call session.Judged) bool {
		return call.Kind == agent.Delegate || strings.Contains(call.Command, "coco ") // it may have set a scope or recorded a hypothesis
	}
	newlyLong := s.recall(s.profile()).Status == Degraded && s.Session.Once("hatch-long-"+strconv.Itoa(s.Session.Meter.Compactions))
	return !s.Session.HasSaid(levelKey(Red)) &&
		(s.Session.Eventful || newlyLong || repeats == repeatLimit || s.Session.Calls == rateFrom || slices.ContainsFunc(step.Calls, mayConcern))
}

// rise does not repeat the evidence that the same reply has just given.
func (s Subject) rise(filesSaid, errorsSaid bool) []engine.Notice {
	a := s.Assess(Answers{})
	if !a.Level.AtLeast(Yellow) || !slices.ContainsFunc(a.Checks, func(c Check) bool { return c.symptom }) {
		return nil
	}
	for i, check := range a.Checks {
		if (check.Name == "files" && filesSaid) || (check.Name == "errors" && errorsSaid) {
			a.Checks[i].evidence = func() string { return "as above" }
		}
	}
	notice := toModel("level", levelKey(a.Level), func() string { return levelNotice(a) })
	notice.Covers = []string{levelKey(Yellow)} // a fall to it is no news
	if a.Level.AtLeast(Orange) {
		notice.Covers = append(notice.Covers, levelKey(Orange))
		notice.Given = func() { s.Session.Noticed = true }
	}
	return []engine.Notice{notice}
}

func levelKey(level Level) string { return "hatch-level-" + string(level) }

func levelNotice(a Assessment) string {
	lines := []string{"Context health is " + a.Level.Title() + ". Degraded checks:"}
	for _, check := range a.Checks {
		if check.Status == Degraded {
			lines = append(lines, "  "+check.Name+": "+check.Evidence())
		}
	}
	next := "`coco hatch` lists the steps that refresh the context."
	if a.Level.AtLeast(Orange) {
		next = "`coco hatch` lists the corrective steps, and `coco hatch handoff` writes the task down for a fresh agent."
	}
	return strings.Join(append(lines, next), "\n")
}
