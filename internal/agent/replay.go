package agent

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"coco/internal/agent/rawjson"
)

// Streamed is what Replay learned of a transcript as a whole.
type Streamed struct {
	Adapter  Adapter // nil if no line was any agent's
	Empty    bool    // it has no text
	Foreign  bool    // it has text, but not one line is a JSON object
	Cut      bool    // its last line stops short
	SubAgent bool    // it is a sub-agent's own
	Unknown  int     // rows of a type that the adapter does not know
	Damaged  int     // lines that are no JSON object, a cut last one aside
	Skipped  int     // lines past the length limit
}

// Replay reads a whole transcript, compressed or not, in bounded memory, as the
// events that hooks would have given. The first line that one of the adapters
// knows settles whose it is. Events are visited in order, on the caller's
// goroutine. A call's Input and Output keep their whole line alive; clone them to keep them.
func Replay(adapters []Adapter, transcript io.Reader, visit func(Adapter, Event)) (Streamed, error) {
	replayer := NewReplayer(adapters, visit)
	defer replayer.Finish()
	return replayer.Read(transcript)
}

// Replayer is Replay for a session that goes on from one file to the next.
type Replayer struct {
	adapters []Adapter
	adapter  Adapter
	story    *narrator
}

// NewReplayer begins a session.
func NewReplayer(adapters []Adapter, visit func(Adapter, Event)) *Replayer {
	r := &Replayer{adapters: adapters}
	r.story = newNarrator(func(event Event) { visit(r.adapter, event) })
	return r
}

// Finish passes on the events that waited for a further row.
func (r *Replayer) Finish() { r.story.finish() }

// Unfinished returns the calls that have no result, oldest first: the client died, or they are still running.
func (r *Replayer) Unfinished() []Call {
	calls := slices.Collect(maps.Values(r.story.calls.running))
	for _, request := range r.story.calls.waiting {
		calls = append(calls, request.Call)
	}
	slices.SortFunc(calls, func(a, b Call) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return calls
}

// Read reads the session's next file.
func (r *Replayer) Read(transcript io.Reader) (Streamed, error) {
	transcript, release, err := asLines(r.adapters, transcript)
	if err != nil {
		return Streamed{}, err
	}
	defer release()
	var streamed Streamed
	objects := 0
	count := func(line decodedLine) {
		streamed.Cut = line.broken && line.opens
		switch {
		case line.broken:
			streamed.Damaged++
		case line.row.Known:
			objects++
			r.story.take(&line.row)
		default:
			objects++
			streamed.Unknown++
		}
	}
	lines := pipeline{visit: count, decode: func(text string) decodedLine { return decodeLine(r.adapter, text) }}
	streamed.Skipped, err = eachLine(transcript, func(text string) {
		text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
		if text == "" {
			return
		}
		if r.adapter == nil {
			r.adapter = recognise(r.adapters, text)
		}
		if r.adapter == nil {
			count(decodeLine(r.adapters[0], text))
			return
		}
		lines.add(text)
	})
	lines.finish()
	streamed.Adapter, streamed.SubAgent = r.adapter, r.story.isSubAgent
	streamed.Empty = objects+streamed.Damaged+streamed.Skipped == 0
	if streamed.Cut {
		streamed.Damaged--
	}
	streamed.Foreign = objects == 0 && streamed.Damaged > 0
	return streamed, err
}

type decodedLine struct {
	row    Row
	broken bool
	opens  bool // it starts as a row does
}

func decodeLine(adapter Adapter, text string) decodedLine {
	entry, whole := rawjson.Object(text)
	if !whole {
		return decodedLine{broken: true, opens: strings.HasPrefix(text, `{"`)}
	}
	return decodedLine{row: adapter.Read(entry)}
}

func recognise(adapters []Adapter, line string) Adapter {
	entry, _ := rawjson.Object(line)
	for _, adapter := range adapters {
		if adapter.Opens(entry) {
			return adapter
		}
	}
	for _, adapter := range adapters {
		if readRow(adapter, line).Known {
			return adapter
		}
	}
	return nil
}
