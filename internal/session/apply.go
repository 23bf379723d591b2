package session

import (
	"slices"
	"time"
	"unicode/utf8"

	"coco/internal/agent"
	"coco/internal/prompt"
)

// Facts are what the Record made of one event.
type Facts struct {
	Calls   []Judged
	Changes []Change
}

// Apply takes in one event.
func (r *Record) Apply(event agent.Event, world World) Facts {
	now := world.Now()
	if r.IsNew() {
		r.Started = now
	}
	if event.Kind != agent.Measured {
		r.LastActive = now
	}
	event.Machine = event.Machine || (event.Kind == agent.Prompt && prompt.Read(event.Prompt).Machine)
	r.noteAsking(event)
	facts := r.applyWork(event, world)
	if !event.SubAgent { // its context is its own
		r.applyContext(event, now)
		r.hear(event, now)
	}
	return facts
}

// ApplyToContext takes in only what an event says of the context's size, in half of Apply's time.
func (r *Record) ApplyToContext(event agent.Event, world World) Facts {
	if event.SubAgent {
		return Facts{}
	}
	if event.Kind == agent.AfterTool {
		for _, call := range event.Calls {
			r.countCall(call)
		}
	}
	r.applyContext(event, world.Now())
	return Facts{}
}

func (r *Record) countCall(call agent.Call) {
	r.Calls++
	r.Meter.consume(call.Chars)
}

func (r *Record) applyWork(event agent.Event, world World) (facts Facts) {
	if len(event.Calls) == 0 && !endsTurn(event) {
		return facts
	}
	for _, call := range event.Calls {
		facts.Calls = append(facts.Calls, judge(call, world.Root()))
	}
	revision := r.Revision
	facts.Changes = r.track(event, facts.Calls, world)
	for _, call := range facts.Calls {
		r.noteOutside(call, event.Dir, world)
	}
	if r.Revision != revision {
		r.outdateRuns()
	}
	hasFailed := slices.ContainsFunc(facts.Calls, func(call Judged) bool { return call.Result.Failed })
	r.Eventful = r.Eventful || hasFailed || len(facts.Changes) > 0 || endsTurn(event)
	if event.Kind == agent.AfterTool {
		for _, call := range facts.Calls {
			r.applyCall(call, event.SubAgent, world)
		}
	}
	return facts
}

func (r *Record) applyCall(call Judged, subAgent bool, world World) {
	if call.Finished() {
		r.recordCommit(call, world)
	}
	r.recordDeed(call)
	if subAgent {
		return
	}
	r.countCall(call.Call)
	if !call.Finished() {
		return
	}
	r.recordCall(call, world)
	if call.Command != "" {
		r.recordRun(call, world.Now())
	}
	if isPlanning(call.Call) {
		todosSection.Of(r).updateTodos(call.Call, r.Turns)
	}
}

func (r *Record) applyContext(event agent.Event, now time.Time) {
	if event.Kind != agent.Measured && event.Time.IsZero() { // a late row does not reopen a session
		r.Ended, r.Cleared = event.Kind == agent.SessionEnd, event.Cleared
	}
	if event.Process != "" {
		r.Process = event.Process
	}
	r.Meter.Take(event, r.Calls)
	switch event.Kind {
	case agent.SessionStart:
		r.Continued = false
	case agent.Prompt:
		r.Meter.consume(utf8.RuneCountInString(event.Prompt))
		if !event.Machine {
			r.Turns++
			r.TurnsInEpoch++
		}
	case agent.TurnEnd, agent.Said:
		r.Meter.Chars += utf8.RuneCountInString(event.Answer)
	case agent.Compacted:
		r.TurnsInEpoch = 0
		r.recordCompaction(event, now)
		r.dropMailOfContext()
		r.BriefDue = AfterCompaction
	default:
	}
}
