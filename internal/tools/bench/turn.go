package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	turnFiles       = 10_000
	writingCommands = 3
)

// turnPart is one kind of work in a turn, and how often the turn has it.
type turnPart struct {
	name  string
	count int
	play  func(s *playedSession) process
}

func turnParts(writing func(*playedSession) toolCall) []turnPart {
	calling := func(call func(s *playedSession) toolCall) func(*playedSession) process {
		return func(s *playedSession) process { return s.through(call(s)) }
	}
	return []turnPart{
		{"prompt", 1, func(s *playedSession) process {
			return s.fired("UserPromptSubmit", "", fmt.Sprintf(`"prompt":"Now round line %d of the invoice the same way."`, s.calls))[0]
		}},
		{"reads", 10, calling(readCall)},
		{"commands that only look", 5, calling(lookingCall)},
		{"edits", 4, calling(editCall)},
		{"commands that write", writingCommands, calling(writing)},
		{"stop", 1, func(s *playedSession) process {
			return s.fired("Stop", "", fmt.Sprintf(`"last_assistant_message":"Line %d is rounded."`, s.calls))[0]
		}},
	}
}

func scriptTurnCases(l *lab) []*benchCase { return turnCases(l, "turn", (*playedSession).changing) }

func sedTurnCases(l *lab) []*benchCase { return turnCases(l, "sed-turn", (*playedSession).sedding) }

// turnCases time a whole turn through the installed entries, and the same with the other coco, if there is one.
func turnCases(l *lab, name string, writing func(*playedSession) toolCall) []*benchCase {
	own := newPlayedTurns(l, name, writing)
	status := &benchCase{name: "git status", expect: "new1.go", prepare: func() process {
		return process{dir: l.path(own.session.repository), args: []string{"git", "status"}}
	}}
	turn := &benchCase{name: "a turn", prepare: own.next}
	turn.note = func() string { return own.summary(turn, status) }
	if l.other == nil {
		return []*benchCase{status, turn}
	}
	theirs := newPlayedTurns(l.other, name, writing)
	other := &benchCase{name: "a turn with the other coco", prepare: theirs.next}
	other.note = func() string {
		return theirs.summary(other, status) + fmt.Sprintf("\n\nA turn costs %.2f of the other coco's.", turn.percentile(0.5)/other.percentile(0.5))
	}
	return []*benchCase{status, turn, other}
}

// playedTurns is a session that does one turn after another.
type playedTurns struct {
	session *playedSession
	parts   []turnPart
	// For each part: the time that it took in each turn, and the entries that fired in the last.
	times   []benchCase
	entries []int
}

func newPlayedTurns(l *lab, name string, writing func(*playedSession) toolCall) *playedTurns {
	repository := l.repository(name, turnFiles)
	l.dirty(repository)
	parts := turnParts(writing)
	return &playedTurns{session: l.session(repository, name), parts: parts, times: make([]benchCase, len(parts)), entries: make([]int, len(parts))}
}

// next returns a turn. Each call is made up only when it is due, so that the transcript grows as a real one does.
func (t *playedTurns) next() process {
	l := t.session.lab
	return process{play: func() (total time.Duration) {
		for i, part := range t.parts {
			var spent time.Duration
			t.entries[i] = 0
			for range part.count {
				run := part.play(t.session)
				took, _ := l.time(run)
				spent += took
				t.entries[i] += 1 + len(run.then)
			}
			t.times[i].times = append(t.times[i].times, spent)
			total += spent
		}
		return total
	}}
}

func (t *playedTurns) summary(turn, status *benchCase) string {
	t.wantEveryCommandSeen()
	lines := []string{fmt.Sprintf("%.1f × git status", turn.percentile(0.5)/status.percentile(0.5))}
	for i, part := range t.parts {
		measured := benchCase{times: t.times[i].times[warmUps:]}
		lines = append(lines, fmt.Sprintf("  %-44s %9.2f  %d entries fire", fmt.Sprint(part.count, " ", part.name), measured.percentile(0.5), t.entries[i]))
	}
	return strings.Join(lines, "\n")
}

// wantEveryCommandSeen ends a run in which a writing command left no step, since that would flatter the times.
func (t *playedTurns) wantEveryCommandSeen() {
	l := t.session.lab
	_, listing := l.time(process{dir: l.path(t.session.repository), args: []string{l.coco, "history", "--json", "--limit", "0"}})
	steps := int(gjson.Get(listing, `steps.#(summary%"* * src/*.go")#|#`).Int())
	if made := writingCommands * len(t.times[0].times); steps != made {
		panic(fmt.Sprintf("%s has a step for %d of %d commands; the machine is too busy", l.coco, steps, made))
	}
}
