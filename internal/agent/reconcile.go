package agent

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
)

// Memo is what Reconcile remembers of one session. Whoever stores it need not read it.
type Memo struct {
	// Reported holds the latest failed or refused calls already passed on, by
	// id, or by tool and outcome where the payload had no id.
	Reported []string `json:"reported,omitempty"`
	// Own and Borrowed hold digests of the latest events that came through one
	// hook entry and may yet come through the other.
	Own      []uint32 `json:"own,omitempty"`
	Borrowed []uint32 `json:"borrowed,omitempty"`
}

const memoLength = 24

// Via says which hook entry an event came through, for a client that runs
// Claude Code's entries as well as its own.
type Via int

// The entries.
const (
	onlyEntry Via = iota
	OwnEntry
	BorrowedEntry
)

// Reconcile turns one hook call into the events that really happened, given
// what the transcript has gained. A call that fired no hook comes first, as an
// AfterTool event; what has been reported before is left out.
func (m *Memo) Reconcile(event Event, tail Tail) []Event {
	if m.isEcho(event) {
		event.Kind, event.Calls = Ignored, nil
	}
	if event.Kind == AfterTool && !event.SubAgent && tail.forgetful {
		event.Calls = slices.DeleteFunc(slices.Clone(event.Calls), m.wasReported)
	}
	var missed []Call
	for _, call := range tail.missed {
		call.Paths = resolved(event.Dir, call.Paths)
		switch {
		case m.wasReported(call):
		case event.Kind == Interrupt && call.Outcome == Refused:
			event.Refused = true
		default:
			missed = append(missed, call)
		}
	}
	var events []Event
	if event.Kind == AfterTool {
		event.Calls = append(missed, event.Calls...)
	} else if len(missed) > 0 {
		earlier := event.as(AfterTool, missed)
		earlier.Time = missed[len(missed)-1].Time
		events = append(events, earlier)
	}
	if event.Kind != Ignored && (event.Kind != AfterTool || len(event.Calls) > 0) {
		events = append(events, event)
	}
	if event.Kind == BeforeCompact && event.LastWordOnCompaction {
		events = append(events, event.as(Compacted, nil))
	}
	return events
}

// as returns another event at the same moment and place.
func (e Event) as(kind Kind, calls []Call) Event {
	return Event{
		Kind: kind, Calls: calls, Name: e.Name, SessionID: e.SessionID, Process: e.Process,
		Dir: e.Dir, ProjectDir: e.ProjectDir, Transcript: e.Transcript, Reach: e.Reach,
	}
}

// wasReported marks a call that ended badly, and reports whether it had been marked.
func (m *Memo) wasReported(call Call) bool {
	if call.Outcome == Succeeded {
		return false
	}
	if call.ID != "" && slices.Contains(m.Reported, call.ID) {
		return true
	}
	nameless := call.Tool + " " + strconv.Itoa(int(call.Outcome))
	if at := slices.Index(m.Reported, nameless); at >= 0 && call.ID != "" {
		m.Reported[at] = call.ID
		return true
	}
	if key := cmp.Or(call.ID, nameless); len(key) <= maxKey {
		m.Reported = remember(m.Reported, key)
	}
	return false
}

const maxKey = 200

// isEcho reports whether the event has already come through the other entry.
func (m *Memo) isEcho(event Event) bool {
	this, other := &m.Own, &m.Borrowed
	switch event.Entry {
	case onlyEntry:
		return false
	case BorrowedEntry:
		this, other = other, this
	case OwnEntry:
	}
	digest := event.digest()
	if at := slices.Index(*other, digest); at >= 0 {
		*other = slices.Delete(*other, at, at+1)
		return true
	}
	*this = remember(*this, digest)
	return false
}

// digest leaves out the names of events and tools, which differ between the entries.
func (e Event) digest() uint32 {
	parts := []string{strconv.Itoa(int(e.Kind)), e.Prompt}
	for _, call := range e.Calls {
		parts = append(parts, call.ID, call.Command, call.Output)
		parts = append(parts, call.Paths...)
	}
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, append([]byte(part[:min(len(part), checkedBytes)]), 0))
	}
	return sum
}

func remember[T any](list []T, item T) []T {
	return append(list[max(len(list)+1-memoLength, 0):], item)
}
