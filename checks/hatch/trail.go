package hatch

import (
	"strings"

	"coco/internal/session"
)

const (
	trailSection session.Section[trail] = "hatch.trail"

	keptCalls    = 20
	keptVersions = 24
	keptRuns     = 64 // more than the calls in which the sweep gets round the table
)

// trail is what the agent did lately. Its times are Unix milliseconds by the
// real clock, since they are compared with files' times.
type trail struct {
	calls    []call    // the main agent's, oldest first
	versions []version // contents that it read or wrote, oldest first
	runs     []span    // when a command of its own may have written files
	testRuns []span    // when one may have written by-products

	// eventful is set once something is seen that can raise the level, which is too
	// slow to work out on every call. It stays set until an event reaches the model.
	eventful bool

	count       int64 // calls so far
	shellEdits  int64 // tracked files that its commands changed
	echoes      int64 // changes that came hard on its own write of the file
	delegated   int64 // sub-agents started
	sideBySide  int64 // of those, the ones started straight after another
	lastEvent   int64
	lastHelper  int64 // when a sub-agent last showed itself
	sweepAt     int64 // the row at which the rotating sweep goes on
	roundBegan  int64 // when the sweep last started from the top
	allLookedAt int64 // every file has been looked at since
}

// call is one that succeeded or failed.
type call struct {
	key    int64 // equal for the same call
	target int64 // a success with this target puts the call's failure right
	result int64 // a failure's cause; 0 where a repeat means nothing
	edits  int64 // how many edits came before it
	failed bool
	label  string
	cause  string // a failure's telling line
}

type version struct {
	sum, call int64
	writtenAt int64 // 0 for the content before an edit
	name      string
}

type span struct{ from, to int64 }

const trailVersion = "1"

// fields walks the trail in its stored order, for reading and writing alike.
func (t *trail) fields(c *codec) {
	c.numbers(&t.count, &t.shellEdits, &t.echoes, &t.delegated, &t.sideBySide,
		&t.lastEvent, &t.lastHelper, &t.sweepAt, &t.roundBegan, &t.allLookedAt)
	list(c, &t.calls, keptCalls, func(item *call) {
		c.numbers(&item.key, &item.target, &item.result, &item.edits)
		c.flag(&item.failed)
		c.text(&item.label)
		c.text(&item.cause)
	})
	list(c, &t.versions, keptVersions, func(item *version) {
		c.numbers(&item.sum, &item.call, &item.writtenAt)
		c.text(&item.name)
	})
	spanFields := func(item *span) { c.numbers(&item.from, &item.to) }
	list(c, &t.runs, keptRuns, spanFields)
	if c.out == nil && c.in == "" {
		return // the rest is optional
	}
	list(c, &t.testRuns, keptRuns, spanFields)
	c.flag(&t.eventful)
}

func (t *trail) AppendLine(to []byte) []byte {
	writer := codec{out: append(append(make([]byte, 0, len(to)+4096), to...), trailVersion...)}
	t.fields(&writer)
	return writer.out
}

func (t *trail) ParseLine(line []byte) error {
	rest, known := strings.CutPrefix(string(line), trailVersion+"\t")
	if !known {
		return errFormat
	}
	reader := codec{in: rest}
	t.fields(&reader)
	return reader.err
}
