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
	// echoed is set once this event has counted towards echoes.
	echoed bool
	// learned names the files that this event has read from the disk already.
	learned []string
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
	if !seen.exists() || seen.stamp != f.stamp || f.marks&(outdated|suspect) != 0 {
		if f.sum, known = t.hasher.sum(path, seen); !known {
			return false
		}
	}
	f.marks &= written
	t.stamp(f, seen)
	t.learned = append(t.learned, f.name)
	return true
}

// stamp notes how a file was found. Within a tick of its last change, another
// could leave its size and times as they are, so a small one is hashed once more.
func (t *tracker) stamp(f *file, seen sighting) {
	f.stamp, f.marks = seen.stamp, f.marks&^gone
	if age := t.now - seen.changed.UnixMilli(); !seen.exists() {
		f.marks |= gone
	} else if age > -clockTick && age < clockTick && seen.size <= endBytes {
		f.marks |= suspect
	}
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

// look compares a file with the disk.
func (t *tracker) look(at int) {
	f := t.files.get(at)
	if slices.Contains(t.learned, f.name) {
		return
	}
	path := t.ws.Abs(f.name)
	seen := sight(path)
	if seen.stamp == f.stamp && f.marks&(suspect|deferred) == 0 {
		return
	}
	f.marks &^= suspect | deferred
	when := t.place(path, seen, t.unchangedAt(at))
	switch sum, known := t.hasher.sum(path, seen); {
	case !known && t.hasher.budget > 0: // unreadable, so nothing can be said of it
	case !known, sum != f.sum && t.patient && when.to > t.lastHelper && !t.ranDuring(f.name, when):
		f.marks |= deferred
	default:
		t.judge(&f, sum, when)
		t.stamp(&f, seen)
	}
	t.files.set(at, f)
}

func (t *tracker) judge(f *file, sum uint32, when span) {
	switch {
	case sum == f.sum:
		f.marks &^= outdated | told
	case f.marks&outdated != 0: // the agent has still not seen the earlier change
	case f.stamp == 0 && f.marks&gone == 0: // it could not be read when the agent wrote it
		f.sum = sum
	case t.ranDuring(f.name, when) || t.followsWrite(f.name, sum, when):
		f.sum = sum
		t.shellEdits++
	default:
		f.marks |= outdated
		t.eventful = true
	}
}
