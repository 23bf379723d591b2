package agent

import (
	"slices"
	"strconv"
)

// Via says which hook entry an event came through, for a client that runs
// Claude Code's entries as well as its own.
type Via int

// The entries.
const (
	onlyEntry Via = iota
	OwnEntry
	BorrowedEntry
)

// isEcho reports whether an event has already come through another entry: the
// client's and Claude Code's, or the user's and the project's, which start together.
func (m *Memo) isEcho(event Event, transcriptRested bool) bool {
	digest := event.digest()
	firing := Digest(strconv.Itoa(int(digest)), event.Name, event.Turn, event.Stamp, strconv.Itoa(int(event.Entry)))
	repeated := firing == m.Last
	m.Last = firing
	switch {
	case !repeated:
	case event.Stamp != "":
		return true
	case event.Doubled:
		m.Last = 0 // a third is the next event's first
		return true
	case event.Kind == AfterTool: // calls are told by their ids
	case event.Turn != "" || (transcriptRested && event.Kind != Prompt):
		return true
	}
	this, other := &m.Own, &m.Borrowed
	switch event.Entry {
	case onlyEntry:
		return false
	case BorrowedEntry:
		this, other = other, this
	case OwnEntry:
	}
	at := slices.Index(*other, digest)
	if at >= 0 {
		*other = slices.Delete(*other, at, at+1)
		return true
	}
	*this = remember(*this, digest, maxEchoes)
	return false
}

// digest leaves out the names of events and tools, which differ between the entries.
func (e Event) digest() uint32 {
	parts := []string{strconv.Itoa(int(e.Kind)), strconv.Itoa(int(e.Start)), e.Prompt, e.Answer}
	for _, call := range e.Calls {
		parts = append(parts, call.ID, call.Command, call.Output)
		parts = append(parts, call.Paths...)
	}
	return Digest(parts...)
}

// wasReported marks an ended call, and reports whether it had been marked.
func (m *Memo) wasReported(call Call, from source) bool {
	nameless := Digest(call.Tool, strconv.Itoa(int(call.Outcome)))
	if call.ID == "" {
		if call.Outcome != Succeeded {
			m.Nameless = remember(m.Nameless, nameless, maxEchoes)
		}
		return false
	}
	id := Digest(call.ID)
	if slices.Contains(m.Calls, id) {
		return true
	}
	m.Calls = remember(m.Calls, id, maxCalls)
	at := slices.Index(m.Nameless, nameless)
	if at < 0 || from == fromHook {
		return false
	}
	m.Nameless = slices.Delete(m.Nameless, at, at+1)
	return true
}

// newCalls leaves out the calls of a hook that were reported before, and says
// of the others which reply sent them.
func (m *Memo) newCalls(event Event) (calls []Call) {
	for _, call := range event.Calls {
		if !m.wasReported(call, fromHook) {
			calls = append(calls, call)
		}
	}
	if event.SubAgent {
		return calls
	}
	m.Batches = m.Batches || (event.Batch && len(calls) < len(event.Calls))
	for i := range calls {
		if named := calls[i].Reply; named == "" || named == LatestReply {
			calls[i].Reply = m.replyOf(event)
		}
	}
	if event.Batch {
		m.Open = 0
	}
	return calls
}

// replyOf prefers the batch event, as Claude Code's transcript lags behind a quick call.
func (m *Memo) replyOf(event Event) string {
	isAsked := func(call Call) bool { return call.Reply == LatestReply || slices.Contains(m.Asked, Digest(call.ID)) }
	first := event.Calls[0]
	switch {
	case m.Open != 0:
	case first.ID == "" && first.Reply == LatestReply:
		m.Claimed++
		if m.Claimed > len(m.Asked) {
			return "" // the transcript does not have its reply yet
		}
		return m.latestReply()
	case slices.ContainsFunc(event.Calls, isAsked):
		if m.Batches {
			m.Open = m.AskedIn
		}
		return m.latestReply()
	case m.Batches || event.Batch:
		m.Replies++
		m.Open = m.Replies
	default:
		return ""
	}
	return strconv.Itoa(m.Open)
}
