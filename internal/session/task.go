package session

import (
	"slices"
	"strings"
	"time"

	"coco/internal/prompt"
	"coco/internal/text"
)

const (
	// A prompt of fewWords cannot name a task, and one of shortReply may be no more than an answer.
	fewWords   = 2
	shortReply = 8
	// longPause is the time after which an unfinished turn is no longer being steered.
	longPause = time.Hour
)

// Task is the work under way.
type Task struct {
	// Request opened it: the person's words, or a correction. It is "" if none is known.
	Request   string
	Corrected bool
	// Turns are the one that opened it, unless it was corrected, and all since. Before are the rest.
	Turns, Before []Turn
}

// Task is the request that opened the work under way, or "".
func (r *Record) Task() string { return r.talk().Task().Request }

// Task finds the work under way.
func (t Talk) Task() Task {
	start, request := 0, ""
	for at, turn := range t.Turns {
		if turn.Role == Opens {
			start, request = at, turn.Words
		}
	}
	corrected := min(max(t.Correction.After-t.Dropped, 0), len(t.Turns))
	if t.Correction.Task != "" && (request == "" || start < corrected) {
		return Task{Request: t.Correction.Task, Corrected: true, Turns: t.Turns[corrected:], Before: t.Turns[:corrected]}
	}
	return Task{Request: request, Turns: t.Turns[start:], Before: t.Turns[:start]}
}

// Correct states the task outright.
func (t *Talk) Correct(task string) {
	t.Correction = Correction{Task: text.ClipMiddle(strings.TrimSpace(task), maxWordsChars), After: t.count()}
}

// CorrectTask states the session's task outright.
func (r *Record) CorrectTask(task string) { r.talk().Correct(task) }

func (t Talk) count() int { return t.Dropped + len(t.Turns) }

// Did is all that the agent has done for the task.
func (t Task) Did() Tally {
	var did Tally
	for _, turn := range t.Turns {
		did = did.Plus(turn.Did)
	}
	return did
}

// Latest is the last turn that bears on the work, and false if there is none.
func (t Task) Latest() (Turn, bool) {
	for _, turns := range [...][]Turn{t.Turns, t.Before} {
		for _, turn := range slices.Backward(turns) {
			if !turn.IsAside() {
				return turn, true
			}
		}
	}
	return Turn{}, false
}

// IsAside reports whether the turn neither asked for work nor led to any.
// One of coco's commands takes a call or two.
func (t Turn) IsAside() bool { return t.Role == Aside && t.Did.Edits == 0 && t.Did.Calls <= 2 }

// IsUnfinished reports whether the turn is known to lack its answer.
func (t Turn) IsUnfinished() bool { return t.Ending != Answered && t.Ending != Unseen }

// IsCutOff reports whether a rate limit or an error ended the turn.
func (t Turn) IsCutOff() bool { return t.Ending == RateLimited || t.Ending == Errored }

func (t Task) isTakenOver() bool { return len(t.Turns) > 0 && t.Turns[0].Number == 0 }

// isCommitted reports whether a commit has followed the task's last edit.
func (t Task) isCommitted() bool {
	for _, turn := range slices.Backward(t.Turns) {
		if turn.Did.Commits > 0 || turn.Did.Edits > 0 {
			return turn.Did.Commits > 0
		}
	}
	return false
}

// roleOf decides whether a prompt opens a task.
func (t Talk) roleOf(typed prompt.Prompt, now time.Time) Role {
	task := t.Task()
	switch {
	case typed.OwnCommand() || typed.Greets() || (task.Request != "" && typed.OnlyRules()):
		return Aside
	case typed.Bare() || typed.Resumes():
		return Follows
	case task.Request == "" || typed.StartsAnew() || (task.isWarmUp() && typed.Requests()):
		return Opens
	case t.isResuming(task) || task.isFollowedBy(typed, now):
		return Follows
	default:
		return Opens
	}
}

// isWarmUp recognises a few words that ordered no work and led to none.
func (t Task) isWarmUp() bool {
	return !t.Corrected && prompt.Length(t.Request) <= fewWords+1 && t.Did().Edits == 0 && !prompt.Read(t.Request).Requests()
}

// isResuming reports whether the person asked for an earlier session's task, and this one has finished no work on it yet.
func (t Talk) isResuming(task Task) bool {
	return t.Resumed && task.isTakenOver() && !task.isCommitted() &&
		!slices.ContainsFunc(t.Own(), func(turn Turn) bool { return turn.Ending == Answered && turn.Did.Edits > 0 })
}

// isFollowedBy weighs a prompt against the task. What the last turn did and how
// it ended count in every language; the prompt's wording only tips the balance.
func (t Task) isFollowedBy(typed prompt.Prompt, now time.Time) bool {
	last, _ := t.Latest()
	length, asked := prompt.Length(typed.Words), prompt.Asks(last.Said)
	isRecent := last.Number > 0 && now.Sub(last.Time) < longPause
	switch {
	case typed.Answers() && (asked || length <= shortReply):
		return true
	case length <= fewWords && !typed.IsCommand():
		return true
	case t.isCommitted():
		return length <= 2*shortReply && (typed.Leans() || (asked && typed.Echoes(last.Said)))
	case typed.AddsRequest() && !last.IsUnfinished():
		return false
	case typed.Leans():
		return true
	case isRecent && last.IsUnfinished() && t.Did().Calls > 0:
		return true // it steers work in progress
	case typed.IsCommand():
		return false
	case last.Number == 0 || (isRecent && last.IsUnfinished()):
		return typed.IsNextStep() || (isRecent && length <= shortReply && !typed.Requests())
	case last.Did.Edits == 0 && isRecent:
		return (asked && !typed.Requests()) || (length <= shortReply && prompt.Asks(typed.Words)) || typed.Echoes(last.Said) // they are still talking it over
	default:
		return asked && length <= shortReply && !typed.Requests()
	}
}

// rejudge decides again the role of a turn, after the one before it was withdrawn.
func (t *Talk) rejudge(at int) {
	if at == len(t.Turns) || t.Turns[at].Role == Aside {
		return
	}
	before := *t
	before.Turns = t.Turns[:at]
	t.Turns[at].Role = before.roleOf(prompt.Read(t.Turns[at].Words), t.Turns[at].Time)
}
