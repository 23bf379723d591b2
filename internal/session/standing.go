package session

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"coco/internal/prompt"
)

// Standing is where a session has got to, for someone who comes back to it.
type Standing string

// The standings.
const (
	AtWork       Standing = "working"
	Asking       Standing = "asking"
	Finished     Standing = "finished"
	StoppedOnRed Standing = "stopped on red"
	Halted       Standing = "interrupted" // by the person
	BrokenOff    Standing = "cut off"     // by a rate limit or an error
	Gone         Standing = "gone"        // it ended or fell silent in mid-turn
	NotBegun     Standing = "not begun"
)

// Standing says how the session's latest turn stands.
func (r *Record) Standing(now time.Time) Standing {
	var turn Turn
	if turns := r.Talk().Own(); len(turns) > 0 {
		turn = turns[len(turns)-1]
	}
	isOpen := r.IsLive(now) && !r.hasDied()
	switch {
	case r.Turns+r.Calls == 0:
		return NotBegun
	case turn.IsCutOff():
		return BrokenOff
	case r.Asking && isOpen:
		return Asking
	case turn.Ending == Unended && isOpen && now.Sub(r.LastActive) < idleAfter:
		return AtWork
	case turn.Ending == Unended:
		return Gone
	case r.StandingCheck().Failed:
		return StoppedOnRed
	case turn.Ending == Interrupted:
		return Halted
	case isOpen && prompt.Asks(turn.Said):
		return Asking
	default:
		return Finished
	}
}

// hasDied reports whether the session's client named its process, and that is no longer there.
func (r *Record) hasDied() bool {
	id, err := strconv.Atoi(r.Process)
	return err == nil && id > 1 && !isProcess(id)
}

func isProcess(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	// Windows has no signal 0, and finds only a process that exists.
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
