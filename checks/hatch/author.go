package hatch

import (
	"slices"

	"coco/internal/agent"
)

// Who changed a file is worked out from times, all in milliseconds.
const (
	// Where a client gives a command's duration, the command began that long
	// before the hook did, and up to hookDelay earlier still.
	hookDelay = 1000
	// A file's time can lag the clock by a tick of the kernel's.
	clockTick = 20
	// clockSkew allows for file systems that keep whole or even seconds.
	clockSkew = 2000
	// No event says when a background command ends. It is taken to run this long.
	backgroundRun = 10 * 60 * 1000
	// A sub-agent that was active this lately may have a command under way.
	helperPause = 2 * 60 * 1000
	// A change this soon after the agent's own write may be a format-on-write
	// hook's. Once echoLimit events have shown one, it is.
	echoDelay = 3000
	echoLimit = 2
)

// noteRuns records when the agent's own commands were running.
func (t *tracker) noteRuns(event agent.Event) {
	if event.Kind == agent.Interrupt && !event.Refused { // a command that is cut short fires no hook
		run := span{t.lastEvent - clockTick, t.now}
		if stopped := event.Time.UnixMilli(); stopped > run.from { // it was found later, and the person has had their turn
			run.to = min(run.to, stopped+hookDelay)
		}
		t.runs = withRun(t.runs, run)
	}
	for _, c := range event.Calls {
		if c.Kind == agent.Delegate && t.now-t.lastHelper < c.Duration.Milliseconds() {
			t.lastHelper = 0 // the call waited for its sub-agent, which is now done
		}
		if c.Outcome == agent.Pending || c.Outcome == agent.Refused {
			continue
		}
		switch effectOf(c) {
		case writes:
			t.runs = withRun(t.runs, t.runOf(c))
		case tests:
			t.testRuns = withRun(t.testRuns, t.runOf(c))
		case looks:
		}
	}
}

func (t *tracker) runOf(c agent.Call) span {
	run := span{t.lastEvent - clockTick, t.now}
	if c.Duration > 0 {
		began := t.now - c.Duration.Milliseconds()
		if !c.Time.IsZero() { // it fired no hook, and ended some time ago
			began = min(began, c.Time.Add(-c.Duration).UnixMilli())
		}
		run.from = min(began-clockTick, max(began-hookDelay, run.from))
	}
	if inBackground(c) {
		run.to += backgroundRun
	}
	return run
}

func withRun(runs []span, run span) []span {
	if last := len(runs) - 1; last >= 0 && run.from <= runs[last].to {
		runs[last] = span{min(run.from, runs[last].from), max(run.to, runs[last].to)}
		return runs
	}
	return append(runs, run)
}

// unchangedAt is a time at which a file was still as the table has it.
func (t *tracker) unchangedAt(at int) int64 {
	switch {
	case t.files.marks(at)&deferred != 0:
		return 0
	case at < recentFiles:
		return t.lastEvent
	default:
		return t.allLookedAt
	}
}

// place says when a change can have happened.
func (t *tracker) place(path string, seen sighting, since int64) span {
	if !seen.exists() {
		return span{since + 1, max(removedBy(path).UnixMilli()+clockTick, since+1)}
	}
	changed := seen.changed.UnixMilli()
	if changed < since-clockSkew || changed > t.now+clockSkew {
		return span{since + 1, t.now} // the file's time is no guide
	}
	changed = max(changed, since+1) // it can lag the clock
	return span{changed, changed}
}

// ranDuring reports whether a command that can write a file was running at some point in a span.
func (t *tracker) ranDuring(name string, when span) bool {
	overlaps := func(run span) bool { return when.from <= run.to && when.to >= run.from }
	return slices.ContainsFunc(t.runs, overlaps) || (slices.ContainsFunc(t.testRuns, overlaps) && isByProduct(name))
}

// followsWrite reports whether a change comes from one of the agent's writes:
// through a link to the file, or by a hook that formats what was written.
func (t *tracker) followsWrite(name string, sum uint32, when span) bool {
	for _, v := range slices.Backward(t.versions) {
		switch {
		case v.writtenAt == 0 || sum == 0 || when.from > v.writtenAt+echoDelay:
		case v.name != name && v.sum == int64(sum):
			return true
		case v.name == name:
			if !t.echoed {
				t.echoes, t.echoed = t.echoes+1, true
			}
			return t.echoes > echoLimit
		}
	}
	return false
}
