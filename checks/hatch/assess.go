package hatch

import (
	"slices"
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

// Names lists the five checks.
func Names() []string { return []string{"recall", "progress", "errors", "files", "scope"} }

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
	// symptom is set when something went wrong, rather than the session being long.
	symptom bool
}

// Evidence says what was seen, so that a person can verify it.
func (c Check) Evidence() string { return c.evidence() }

func verdict(status Status, evidence string) Check {
	return Check{Status: status, evidence: func() string { return evidence }}
}

func symptom(evidence func() string) Check {
	return Check{Status: Degraded, evidence: evidence, symptom: true}
}

// Level is how far a session has degraded.
type Level string

// The levels.
const (
	Unknown Level = "unknown"
	Green   Level = "green"
	Yellow  Level = "yellow"
	Orange  Level = "orange"
	Red     Level = "red"
)

// Title is the level's name in prose.
func (l Level) Title() string {
	if l == Unknown || l == "" {
		return string(Unknown)
	}
	return title(string(l))
}

// AtLeast reports whether the level is as bad as another, or worse.
func (l Level) AtLeast(other Level) bool {
	order := []Level{Green, Yellow, Orange, Red}
	return slices.Index(order, l) >= slices.Index(order, other)
}

// Gate is what an unattended run should do before its next issue. Lack of
// evidence is not health, so it calls for a refresh.
func (l Level) Gate() string {
	switch l {
	case Green:
		return "continue"
	case Orange:
		return "fresh-agent"
	case Red:
		return "partial"
	default:
		return "refresh"
	}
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

// Assess runs the checks.
func (s Subject) Assess(answers Answers) Assessment { return s.assess(s.notes(), answers) }

func (s Subject) notes() notes.SessionState {
	if s.Workspace == nil {
		return notes.SessionState{}
	}
	return notes.ReadSessionState(s.Workspace.Root)
}

func (s Subject) profile() Profile {
	return resolveProfile(s.Settings, s.Gauge.Window, s.Session.Meter.Model)
}

func (s Subject) assess(recorded notes.SessionState, answers Answers) Assessment {
	a := Assessment{Profile: s.profile()}
	for _, name := range Names() {
		check := verdict(Unassessed, switchedOff)
		if s.checks(name) {
			check = s.measure(name, a.Profile, recorded).answered(slices.Contains(answers.Degraded, name), slices.Contains(answers.Healthy, name))
		}
		check.Name = name
		a.Checks = append(a.Checks, check)
	}
	a.Level = levelOf(a.Checks, s.checks("recall") && len(s.limitsPassed(a.Profile)) > 0)
	return a
}

// checks reports whether a check is switched on.
func (s Subject) checks(name string) bool {
	on := s.Settings
	return on.Enabled && [...]bool{on.Recall, on.Progress, on.Errors, on.Files, on.Scope}[slices.Index(Names(), name)]
}

// answered joins a measurement and the agent's own answer: the worse wins.
func (c Check) answered(degraded, healthy bool) Check {
	var remark string
	switch {
	case degraded:
		c.Status, remark = Degraded, "declared degraded; measured: "
	case healthy && c.Status == Degraded:
		remark = "declared healthy, but measured: "
	case healthy:
		c.Status, remark = Healthy, "declared healthy; measured: "
	}
	measured := c.evidence
	c.evidence = func() string { return remark + measured() }
	return c
}

func levelOf(checks []Check, pastLimit bool) Level {
	switch degraded := len(Assessment{Checks: checks}.Degraded()); {
	case degraded == 5:
		return Red
	case degraded == 4:
		return Orange
	case degraded >= 2 || pastLimit:
		return Yellow
	case slices.ContainsFunc(checks, func(c Check) bool { return c.Status != Unassessed }):
		return Green
	default:
		return Unknown
	}
}
