package hatch

import (
	"slices"
	"strings"

	"coco/checks/health"
	"coco/internal/engine"
)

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

// levelOf gives a point for each degraded check, and more for one that weighs
// more. A check that only age has degraded adds to trouble, and makes none.
func levelOf(checks []Check) Level {
	var points, aged int
	for _, check := range checks {
		switch {
		case check.Status != Degraded:
		case check.aged:
			aged++
		default:
			points += 1 + check.depth
		}
	}
	isFull := slices.ContainsFunc(checks, func(check Check) bool { return check.full })
	switch {
	case !slices.ContainsFunc(checks, func(check Check) bool { return check.Status != Unassessed }):
		return Unknown
	case points < 2 && !isFull:
		return Green
	case points+aged >= 5:
		return Red
	case points+aged == 4:
		return Orange
	default:
		return Yellow
	}
}

// inWordsKey ends the key of a level that only the model has heard of.
const inWordsKey = "-words"

func levelKey(level Level) string { return "hatch-level-" + string(level) }

// levelRise tells the model of each level once, and the user of Orange and Red.
// A session that is only long hears nothing.
func levelRise(s Subject, step *engine.Step) []engine.Notice {
	// A fault in the meter file is health's to report; the gauge holds regardless.
	s.Gauge, _ = health.MeasureSession(s.Workspace, &s.Session.Meter, step.Settings.Health)
	if !s.mayHaveRisen(step) {
		return nil
	}
	a := s.Assess(Answers{})
	hasSymptom := slices.ContainsFunc(a.Checks, func(check Check) bool { return check.symptom })
	if !a.Level.AtLeast(Yellow) || !hasSymptom {
		return nil
	}
	for i, check := range a.Checks {
		if (check.Name == "files" && step.HasGiven("stale-file")) || (check.Name == "errors" && step.HasGiven("same-failure")) {
			a.Checks[i].evidence = func() string { return "as above" }
		}
	}
	if a.Level == Yellow {
		return []engine.Notice{toModel("level", levelKey(Yellow), a.describe)}
	}
	if !a.levelWithoutWords().AtLeast(Orange) {
		// The user has had that conversation, and can still hear of this level when more than words show it.
		notice := toModel("level", levelKey(a.Level)+inWordsKey, a.describe)
		notice.Covers = []string{levelKey(Yellow), levelKey(Orange) + inWordsKey}
		return []engine.Notice{notice}
	}
	notice := toBoth("level", levelKey(a.Level), a.describe, func() string {
		return "Context health is " + a.Level.Title() + ": " + a.Basis() + ". `coco hatch` shows why, and the way out."
	})
	notice.Covers = []string{levelKey(Yellow), levelKey(Orange), levelKey(Orange) + inWordsKey} // a fall is no news
	notice.Given = func() { s.Session.Noticed = true }
	return []engine.Notice{notice}
}

func (a Assessment) levelWithoutWords() Level {
	return levelOf(slices.DeleteFunc(slices.Clone(a.Checks), func(check Check) bool { return check.inWords }))
}

// mayHaveRisen spares an ordinary call the assessment, which reads the session notes.
func (s Subject) mayHaveRisen(step *engine.Step) bool {
	if !step.Reaches(engine.Model) || s.Session.HasSaid(levelKey(Red)) {
		return false
	}
	if s.Session.Eventful || s.Session.Calls == rateFrom {
		return true
	}
	for _, call := range step.Calls {
		if strings.Contains(call.Command, "coco ") { // it may have set a scope or recorded a hypothesis
			return true
		}
	}
	_, repeats := s.trail().mostRepeated()
	return repeats == repeatLimit || s.isNewlyFull()
}

func (a Assessment) describe() string {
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
