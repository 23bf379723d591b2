package ctx

import (
	"strconv"
	"time"

	"coco/checks"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/notes"
	"coco/internal/text"
)

const (
	staleRule = "CTX-1"
	freshFor  = 24 * time.Hour
	// shortTask is the length, in minutes, under which a task needs no session state.
	shortTask = 30
)

// staleState is CTX-1: non-trivial work should not start, unasked, from a
// SESSION.md that is absent or more than 24 hours old. The date is the one
// written in the file, since a checkout or a copy resets the file's own.
//
// A valid HANDOFF.json of any age satisfies it, unless coco wrote it: that one
// ages with its SESSION.md. So do "start fresh", a task of under 30 minutes, a
// single-file change, a test run, formatting and documentation.
func staleState() rule {
	return rule{
		id: staleRule, alias: "SESS-1", next: "coco ctx save",
		advice:    "Should this session start fresh, or is there earlier context to know about?",
		enabled:   func(settings config.Ctx) bool { return settings.Ctx1 },
		detect:    detectStaleState,
		exemption: staleStateExemption,
	}
}

func detectStaleState(facts Facts) Outcome {
	file := facts.State.Session
	detail, condition := "", ""
	age := facts.Now.Sub(file.Updated)
	switch {
	case file.Fault != nil:
		detail = file.Fault.Error()
	case !file.Usable:
		detail = notes.SessionFile + " does not exist"
	case file.DateFault != nil:
		detail = "Its last-updated " + file.DateFault.Error()
	case file.Updated.IsZero():
		detail = notes.SessionFile + " has no last-updated date"
	case age < -freshFor: // a mistyped year would otherwise stay fresh for good
		detail = "Its last-updated, " + clock.Stamp(file.Updated) + ", is in the future"
	case age > freshFor:
		condition = clock.Stamp(file.Updated)
		detail = "It was last updated " + text.Ago(file.Updated, facts.Now) + " (" + condition + ")"
	default:
		return passed(notes.SessionFile + " was updated " + text.Ago(file.Updated, facts.Now))
	}
	if condition == "" {
		condition = detail
	}
	return Outcome{Status: Warned, Condition: condition, Finding: checks.Finding{
		Summary: "No active session state found (SESSION.md absent or stale).", Detail: detail + ".", Line: file.DateLine,
	}}
}

func staleStateExemption(facts Facts) string {
	handoff, task := facts.State.Handoff, facts.Task
	if handoff.ByCoco && ((handoff.Paired && facts.State.Session.Usable) || facts.Now.Sub(handoff.Updated).Abs() > freshFor) {
		handoff.Usable = false
	}
	switch {
	case handoff.Usable && handoff.DateFault != nil:
		return notes.HandoffFile + " is valid, though its last-updated " + handoff.DateFault.Error()
	case handoff.Usable && facts.Now.Sub(handoff.Updated) > freshFor:
		return notes.HandoffFile + " is valid, though old: it was updated " + text.Ago(handoff.Updated, facts.Now)
	case handoff.Usable:
		return notes.HandoffFile + " is valid"
	case task.Fresh:
		return startedFresh
	case task.Minutes > 0 && task.Minutes < shortTask:
		return "the task is scoped to " + text.Count(task.Minutes, "minute") + ", under " + strconv.Itoa(shortTask)
	}
	return facts.smallness()
}
