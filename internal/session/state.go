package session

import (
	"slices"
	"time"

	"coco/internal/agent"
)

// State is what a session is doing, as far as its events show.
type State string

// The states.
const (
	Working State = "working"
	Waiting State = "waiting for you"
	Idle    State = "idle"
	CutOff  State = "cut off"
	Over    State = "ended"
)

// idleAfter is the silence after which a session is taken to be neither at work nor looked at.
const idleAfter = time.Hour

// State says what the session is doing.
func (r *Record) State(now time.Time) State {
	var ending Ending
	if turns := r.Talk().Own(); len(turns) > 0 {
		ending = turns[len(turns)-1].Ending
	}
	switch {
	case r.Ended || r.Continued:
		return Over
	case ending == RateLimited || ending == Errored:
		return CutOff
	case r.Asking && r.IsLive(now):
		return Waiting
	case now.Sub(r.LastActive) >= idleAfter || r.Turns+r.Calls == 0:
		return Idle
	case ending == Unended:
		return Working
	default:
		return Waiting
	}
}

// noteAsking follows whether a call is held up for the person's answer.
func (r *Record) noteAsking(event agent.Event) {
	isQuestion := func(call agent.Call) bool { return call.Kind == agent.Question || call.Kind == agent.Plan }
	switch event.Kind {
	case agent.Measured, agent.Said:
	case agent.PermissionAsked:
		r.Asking = true
	default:
		r.Asking = event.Kind == agent.BeforeTool && slices.ContainsFunc(event.Calls, isQuestion)
	}
}
