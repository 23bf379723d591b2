package hatch

import (
	"slices"

	"coco/internal/session"
)

// What a turn weighs as a sign of being stuck. Any session has a bug now and then,
// so it takes two failed attempts as well as this weight.
const (
	hintWeight    = 1 // the person says that something is wrong, or the agent says sorry
	troubleWeight = 2 // both of those, a pasted error, or a diagnosis
	againWeight   = 3 // a report and a diagnosis, or either says that a fix did not help
	stuckWeight   = 6
)

// exchange is one turn, as far as it speaks of trouble. Where that turn tried
// nothing, as when it only found the cause or was cut short, the next belongs to it too.
type exchange struct {
	Began session.Moment `json:"began"`
	// Prompted is the number of calls before its latest prompt.
	Prompted int `json:"prompted,omitempty"`

	// What the person said.
	Reports bool     `json:"reports,omitempty"`
	Again   bool     `json:"again,omitempty"`  // the trouble is that of an earlier turn
	Errors  []uint32 `json:"errors,omitempty"` // stand for the errors that they pasted

	// What the agent said.
	Concedes bool    `json:"concedes,omitempty"`
	Retries  bool    `json:"retries,omitempty"`
	Explains bool    `json:"explains,omitempty"` // it answered the prompt with a cause
	Guesses  []guess `json:"guesses,omitempty"`

	// What it did, which is filled in when the next turn begins.
	Files []string `json:"files,omitempty"`
	Idea  string   `json:"idea,omitempty"`
}

// guess is a message in which the agent named a cause, or changed its approach.
type guess struct {
	Call  int    `json:"call"`
	Edits int    `json:"edits,omitempty"` // the session's by then
	Words string `json:"words"`
}

const (
	// answerCalls is how far into a turn the agent is still answering the prompt.
	// Later on, a single diagnosis is of some snag that it met on the way.
	answerCalls = 12
	// stuckGuesses in one turn mean stuck, with no word from the person.
	stuckGuesses = 4
)

func (e exchange) weight() int {
	switch {
	case len(e.Guesses) >= stuckGuesses:
		return stuckWeight
	case e.Again, e.Retries, len(e.Guesses) == stuckGuesses-1:
		return againWeight
	case e.Reports && e.Explains:
		return againWeight
	case len(e.Errors) > 0, e.Reports && e.Concedes, e.Explains:
		return troubleWeight
	case e.Reports, e.Concedes:
		return hintWeight
	default:
		return 0
	}
}

func (e exchange) isTroubled() bool { return e.weight() > 0 }

func (e exchange) sharesFileWith(other exchange) bool {
	return slices.ContainsFunc(e.Files, func(name string) bool { return slices.Contains(other.Files, name) })
}

func (e exchange) sharesErrorWith(other exchange) bool {
	return slices.ContainsFunc(e.Errors, func(key uint32) bool { return slices.Contains(other.Errors, key) })
}

// continuedBy joins a prompt to an exchange that has tried nothing. Mere talk is let go.
func (e exchange) continuedBy(next exchange) exchange {
	if !e.Reports && !e.Explains {
		return next
	}
	e.Reports, e.Again = e.Reports || next.Reports, e.Again || next.Again
	if len(next.Errors) > 0 {
		e.Errors = next.Errors
	}
	return e
}

// addGuess keeps those that were acted on, and that came close together.
func (e *exchange) addGuess(next guess) {
	const actedCalls, mostCallsApart = 8, 40
	e.Guesses = slices.DeleteFunc(e.Guesses, func(earlier guess) bool {
		return earlier.Edits == next.Edits && next.Call-earlier.Call < actedCalls
	})
	if len(e.Guesses) < stuckGuesses {
		e.Guesses = slices.DeleteFunc(e.Guesses, func(earlier guess) bool { return next.Call-earlier.Call > mostCallsApart })
	}
	e.Guesses = session.Latest(append(e.Guesses, next), 3*stuckGuesses)
}
