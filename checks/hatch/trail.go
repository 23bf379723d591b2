package hatch

import (
	"strconv"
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
	failed int64 // 1 or 0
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
		c.numbers(&item.key, &item.target, &item.result, &item.edits, &item.failed)
		c.text(&item.label)
		c.text(&item.cause)
	})
	list(c, &t.versions, keptVersions, func(item *version) {
		c.numbers(&item.sum, &item.call, &item.writtenAt)
		c.text(&item.name)
	})
	list(c, &t.runs, keptRuns, func(item *span) { c.numbers(&item.from, &item.to) })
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

// codec writes tab-separated fields if it has an out, and otherwise reads them.
type codec struct {
	out []byte
	in  string
	err error
}

func (c *codec) next() (field string) {
	field, c.in, _ = strings.Cut(c.in, "\t")
	return field
}

func (c *codec) numbers(values ...*int64) {
	for _, value := range values {
		if c.out != nil {
			c.out = strconv.AppendInt(append(c.out, '\t'), *value, 16)
		} else if c.err == nil {
			*value, c.err = strconv.ParseInt(c.next(), 16, 64)
		}
	}
}

func (c *codec) text(value *string) {
	if c.out != nil {
		c.out = append(append(c.out, '\t'), escape(*value)...)
	} else {
		*value = unescape(c.next())
	}
}

func list[T any](c *codec, items *[]T, limit int, fields func(*T)) {
	*items = latest(*items, limit)
	length := int64(len(*items))
	c.numbers(&length)
	if c.out == nil {
		*items = make([]T, min(max(length, 0), int64(limit)), limit+1)
	}
	for i := range *items {
		fields(&(*items)[i])
	}
}

func latest[T any](items []T, limit int) []T { return items[max(len(items)-limit, 0):] }

// escape keeps a text on one line and free of tabs.
func escape(s string) string {
	if strings.HasPrefix(s, `"`) || strings.Contains(s, "\t") || strings.Contains(s, "\n") {
		return strconv.Quote(s)
	}
	return s
}

func unescape(s string) string {
	if strings.HasPrefix(s, `"`) {
		s, _ = strconv.Unquote(s)
	}
	return s
}
