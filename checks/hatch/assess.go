package hatch

import (
	"slices"
	"strconv"
	"time"

	"coco/checks/health"
	"coco/internal/config"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Subject is a session in its work tree.
type Subject struct {
	Workspace *workspace.Workspace // nil for a transcript
	Session   *session.Record      // a new Record where there is none
	Settings  config.Hatch
	Gauge     health.Gauge
	Now       time.Time
}

const switchedOff = "switched off in the settings"

// definition is one of the checks: its name, its switch and what measures it.
type definition struct {
	name    string
	enabled func(config.Hatch) bool
	measure func(Subject, notes.SessionState) Check
}

func definitions() []definition {
	return []definition{
		{"recall", func(on config.Hatch) bool { return on.Recall }, Subject.recall},
		{"progress", func(on config.Hatch) bool { return on.Progress }, Subject.progress},
		{"errors", func(on config.Hatch) bool { return on.Errors }, Subject.errors},
		{"files", func(on config.Hatch) bool { return on.Files }, Subject.files},
		{"scope", func(on config.Hatch) bool { return on.Scope }, Subject.scope},
	}
}

// Names lists the five checks.
func Names() []string {
	var names []string
	for _, check := range definitions() {
		names = append(names, check.name)
	}
	return names
}

// Status is a check's verdict.
type Status string

// The verdicts.
const (
	Healthy    Status = "healthy"
	Degraded   Status = "degraded"
	Unassessed Status = "unknown"
)

// Check is one verdict and what it rests on.
type Check struct {
	Name   string
	Status Status
	// evidence is put into words only when it is shown: masking it is too slow for a quiet hook.
	evidence func() string
	// symptom is set when something is going wrong now: not when the session is only long, nor once the trouble has ended.
	symptom bool
	// aged is set when only the number of turns has degraded it.
	aged bool
	// full is set when the context is nearer to its end than to its limit, which is trouble by itself.
	full bool
	// depth is that of the stretch that the session is stuck in.
	depth int
	// inWords is set if only the conversation shows that stretch.
	inWords bool
}

// Evidence says what was seen, so that a person can verify it.
func (c Check) Evidence() string { return c.evidence() }

func verdict(status Status, evidence string) Check {
	return Check{Status: status, evidence: func() string { return evidence }}
}

func symptom(evidence func() string) Check {
	return Check{Status: Degraded, evidence: evidence, symptom: true}
}

// Answers are what the agent or the user says, for one run.
type Answers struct {
	Degraded, Healthy []string // names of checks
	Contradictions    []string
	Task              string
	Then              string // "delegate" or "stop"
	Issue             int
	NoPost            bool
}

// Assessment is the five checks and the level that they add up to.
type Assessment struct {
	Profile Profile
	Level   Level
	Checks  []Check
}

// Degraded names the degraded checks.
func (a Assessment) Degraded() []string {
	var names []string
	for _, check := range a.Checks {
		if check.Status == Degraded {
			names = append(names, check.Name)
		}
	}
	return names
}

// Basis says what the level rests on.
func (a Assessment) Basis() string {
	count := strconv.Itoa(len(a.Degraded())) + " of " + strconv.Itoa(len(a.Checks)) + " checks degraded"
	switch {
	case a.Level == Unknown:
		return "no check could be assessed"
	case a.isStuck():
		return count + ", and the work is stuck"
	case a.Level == Green && slices.ContainsFunc(a.Checks, func(check Check) bool { return check.aged }):
		return count + "; age alone does not count"
	default:
		return count
	}
}

func (a Assessment) isStuck() bool {
	return slices.ContainsFunc(a.Checks, func(check Check) bool { return check.depth > 0 })
}

// Assess runs the checks.
func (s Subject) Assess(answers Answers) Assessment { return s.assess(s.notes(), answers) }

func (s Subject) notes() notes.SessionState {
	if s.Workspace == nil || (s.Session.Root != "" && !s.Workspace.InGit() && !s.Workspace.Holds(s.Session.Root)) {
		return notes.SessionState{} // they would be another project's
	}
	return notes.ReadSessionState(s.Workspace.Root)
}

func (s Subject) profile() Profile {
	return resolveProfile(s.Settings, s.Gauge.Window, s.Session.Meter.Model)
}

func (s Subject) assess(recorded notes.SessionState, answers Answers) Assessment {
	a := Assessment{Profile: s.profile()}
	for _, known := range definitions() {
		check := verdict(Unassessed, switchedOff)
		if s.Settings.Enabled && known.enabled(s.Settings) {
			check = known.measure(s, recorded).answered(slices.Contains(answers.Degraded, known.name), slices.Contains(answers.Healthy, known.name))
		}
		check.Name = known.name
		a.Checks = append(a.Checks, check)
	}
	a.Level = levelOf(a.Checks)
	return a
}

// answered joins a measurement and the agent's own answer: the worse wins.
func (c Check) answered(degraded, healthy bool) Check {
	var remark string
	switch {
	case degraded:
		c.Status, c.aged, remark = Degraded, false, "declared degraded; measured: "
	case healthy && c.Status == Degraded:
		remark = "declared healthy, but measured: "
	case healthy:
		c.Status, remark = Healthy, "declared healthy; measured: "
	}
	measured := c.evidence
	c.evidence = func() string { return remark + measured() }
	return c
}
