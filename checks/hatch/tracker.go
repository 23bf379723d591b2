package hatch

import (
	"slices"

	"coco/internal/workspace"
)

const (
	// An after-tool call looks at the files used last and at a slice of the rest.
	recentFiles = 12
	sliceFiles  = 20

	// The bytes that may be hashed at a time. What is left waits for the next event.
	callBudget    = 2 << 20
	promptBudget  = 16 << 20
	commandBudget = 1 << 30

	// A change this soon after the agent's own write may be a format-on-write
	// hook's. After echoLimit of them, it is.
	echoDelay = 3000 // ms
	echoLimit = 2
	// A sub-agent that was active this lately may have a command under way.
	helperPause = 2 * 60 * 1000
	// clockSkew allows for file systems that keep whole or even seconds.
	clockSkew = 2000
)

// tracker keeps the table of files in step with the disk, for one event.
type tracker struct {
	*trail
	ws     *workspace.Workspace
	files  *table
	hasher hasher
	turn   int
	now    int64
	// patient leaves undecided a change that a sub-agent may yet account for.
	patient bool
	// eventful is set once something is seen that can degrade a check.
	eventful bool
}

func (t *tracker) read(name string) {
	at := t.files.find(name)
	f := file{name: name}
	if at >= 0 {
		f = t.files.get(at)
	}
	if !t.learn(&f) || f.marks&gone != 0 {
		return
	}
	f.readTurn = t.turn
	t.files.use(at, f)
}

func (t *tracker) wrote(name string, byHelper bool) {
	at := t.files.find(name)
	f := file{name: name, readTurn: t.turn}
	if at >= 0 {
		f = t.files.get(at)
	} else if byHelper {
		return // the main agent relies on nothing in it
	}
	before := f.sum
	if !t.learn(&f) {
		f.stamp, f.sum = 0, 0
	}
	if byHelper {
		t.files.set(at, f)
		return
	}
	returned := slices.ContainsFunc(t.versions, func(v version) bool { return v.name == name && v.sum == int64(f.sum) })
	t.eventful = t.eventful || returned || f.marks&written == 0
	f.marks |= written
	t.files.use(at, f)
	if before != 0 && !slices.ContainsFunc(t.versions, func(v version) bool { return v.name == name }) {
		t.versions = append(t.versions, version{sum: int64(before), call: t.count, name: name})
	}
	t.versions = append(t.versions, version{sum: int64(f.sum), call: t.count, writtenAt: t.now, name: name})
}

// learn takes a file's present content as what the agent knows.
func (t *tracker) learn(f *file) (known bool) {
	path := t.ws.Abs(f.name)
	seen := sight(path)
	if !seen.exists() || seen.stamp != f.stamp || f.marks&outdated != 0 {
		if f.sum, known = t.hasher.sum(path, seen); !known {
			return false
		}
	}
	f.stamp, f.marks = seen.stamp, f.marks&written
	if !seen.exists() {
		f.marks |= gone
	}
	return true
}

func (t *tracker) lookAtSome() {
	t.patient = t.now-t.lastHelper < helperPause
	from := max(int(t.sweepAt), recentFiles)
	for at := range t.files.rows {
		if at < recentFiles || (at >= from && at < from+sliceFiles) || t.files.marks(at)&(suspect|deferred) != 0 {
			t.look(at)
		}
	}
	if t.sweepAt = int64(from + sliceFiles); int(t.sweepAt) >= len(t.files.rows) {
		t.sweepAt, t.allLookedAt, t.roundBegan = 0, t.roundBegan, t.now
	}
}

func (t *tracker) lookAtAll(budget int64) {
	t.hasher.budget = budget
	for at := range t.files.rows {
		t.look(at)
	}
	t.sweepAt, t.allLookedAt, t.roundBegan = 0, t.now, t.now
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

// look compares a file with the disk.
func (t *tracker) look(at int) {
	f := t.files.get(at)
	path := t.ws.Abs(f.name)
	seen := sight(path)
	if seen.stamp == f.stamp && f.marks&(suspect|deferred) == 0 {
		return
	}
	f.marks &^= suspect | deferred
	when := t.place(path, seen, t.unchangedAt(at))
	switch sum, known := t.hasher.sum(path, seen); {
	case !known && t.hasher.budget > 0: // unreadable, so nothing can be said of it
	case !known, sum != f.sum && t.patient && when.to > t.lastHelper && !t.ranDuring(when):
		f.marks |= deferred
	default:
		t.judge(&f, sum, when)
		if f.stamp, f.marks = seen.stamp, f.marks&^gone; !seen.exists() {
			f.marks |= gone
		}
	}
	t.files.set(at, f)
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

func (t *tracker) judge(f *file, sum uint32, when span) {
	switch {
	case sum == f.sum:
		f.marks &^= outdated | told
	case f.marks&outdated != 0: // the agent has still not seen the earlier change
	case f.stamp == 0 && f.marks&gone == 0: // it could not be read when the agent wrote it
		f.sum = sum
	case t.ranDuring(when) || t.followsWrite(f.name, sum, when):
		f.sum = sum
		t.shellEdits++
	default:
		f.marks |= outdated
		t.eventful = true
	}
}

func (t *tracker) ranDuring(when span) bool {
	return slices.ContainsFunc(t.runs, func(run span) bool { return when.from <= run.to && when.to >= run.from })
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
			t.echoes++
			return t.echoes > echoLimit
		}
	}
	return false
}
