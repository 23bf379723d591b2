package hatch

import (
	"slices"
	"strconv"
	"strings"

	"coco/checks"
	"coco/internal/notes"
	"coco/internal/session"
)

const namesInNotice = 10

// DueNotices returns what the model has not yet heard, and marks it as heard.
// Each notice is put into words when it is called, which can wait until the
// session's lock is released.
func (s Subject) DueNotices() []func() checks.Notice {
	files, failure := s.changedFiles(), s.thirdFailure()
	due := []func() string{files, failure}
	if t := trailSection.Of(s.Session); t.eventful || s.newlyLong() {
		t.eventful = false
		due = append(due, s.rise(files != nil, failure != nil))
	}
	var notices []func() checks.Notice
	for _, words := range due {
		if words != nil {
			notices = append(notices, func() checks.Notice { return checks.Notice{Model: "coco: " + words()} })
		}
	}
	return notices
}

// newlyLong is true at the event that takes a context past its limits.
func (s Subject) newlyLong() bool {
	return s.recall(s.profile()).Status == Degraded && s.Session.Once("hatch-long-"+strconv.Itoa(s.Session.Meter.Compactions))
}

func (s Subject) changedFiles() func() string {
	if !s.checks("files") {
		return nil
	}
	files := filesSection.Of(s.Session)
	var changed []file
	for at := range files.rows {
		if files.marks(at)&(outdated|told) == outdated {
			f := files.get(at)
			f.marks |= told
			files.set(at, f)
			changed = append(changed, f)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return func() string {
		them, copies := "it", "Your copy of it is"
		if len(changed) > 1 {
			them, copies = "them", "Your copies of them are"
		}
		return describeFiles(changed, namesInNotice) + " changed on disk since you last read or wrote " + them +
			", outside your own tool calls. " + copies + " out of date."
	}
}

func (s Subject) thirdFailure() func() string {
	recent := session.Latest(trailSection.Of(s.Session).calls, recentCalls)
	if !s.checks("errors") {
		return nil
	}
	for _, c := range slices.Backward(recent) {
		failures := unresolved(recent, c)
		if len(failures) >= repeatLimit && s.Session.Once("hatch-failure-"+strconv.FormatInt(c.result, 36)) {
			return func() string {
				return describeStreak(failures) + ". The attempts so far have not changed the result, so an assumption behind them may be wrong."
			}
		}
	}
	return nil
}

// rise does not repeat the evidence that the same reply has just given.
func (s Subject) rise(filesSaid, errorsSaid bool) func() string {
	if s.Session.HasSaid(levelKey(Red)) {
		return nil
	}
	a := s.assess(notes.ReadSessionState(s.Workspace.Root), Answers{})
	hasSymptom := slices.ContainsFunc(a.Checks, func(c Check) bool { return c.symptom })
	if !a.Level.AtLeast(Yellow) || !hasSymptom || !s.Session.Once(levelKey(a.Level)) {
		return nil
	}
	for _, lower := range []Level{Yellow, Orange} {
		if a.Level.AtLeast(lower) {
			s.Session.Once(levelKey(lower)) // a fall to it is no news
		}
	}
	s.Session.Noticed = s.Session.Noticed || a.Level.AtLeast(Orange)
	for i, check := range a.Checks {
		if (check.Name == "files" && filesSaid) || (check.Name == "errors" && errorsSaid) {
			a.Checks[i].evidence = func() string { return "as above" }
		}
	}
	return func() string { return levelNotice(a) }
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
