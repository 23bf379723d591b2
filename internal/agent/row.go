package agent

import (
	"hash/fnv"
	"strings"

	"coco/internal/agent/rawjson"
)

// Row is one transcript line, read on its own. Replay and CatchUp join rows into events.
type Row struct {
	// Event has the line's time, folder and usage, and a Kind if something
	// happened there besides calls. Withdrawn is a prompt that a hook refused.
	Event
	Known bool   // the line is of a type that this client writes
	ID    string // the same in a line that is written again; may be ""
	// OwnCount is set if the tokens are the client's own count, and not the model's.
	OwnCount bool

	Parts []Part
	// Reply tells one model reply from the next. Without it, a request after a result begins one.
	Reply string

	// Queued is set on a line that only notes that Prompt waits for its turn.
	Queued bool
	// Manual is set on a compaction that the person is known to have asked for.
	Manual bool
	// Restates is set on a compaction after which the kept prompts are written again.
	Restates bool

	// Place is where a prompt stands in the conversation, in the adapter's own terms.
	Place uint32
	// Rewinds, if set, reports whether the line takes back the prompt at a place, and all after it.
	Rewinds func(place uint32) bool
	// RewindsTurns is the number of latest prompts that the line takes back.
	RewindsTurns int
}

// Part is what one line says of one call.
type Part struct {
	Call
	Role Role
	// Process names a command that outlives its call: on a result, that it is
	// still running, and on a request, that the request waits for it.
	Process string
	// Wraps is set on the request of a script, whose own calls stand in for it unless it fails.
	Wraps bool
	// Unhooked is set where the client fires no hook if the call ends badly.
	Unhooked bool
}

// Role is which side of a call a Part is.
type Role int

// The roles.
const (
	Request Role = iota
	Result       // needs its request, unless it names its tool
	Detail       // a whole call, which a Result will end
)

// Says makes the row the agent's words, if there are any.
func (r *Row) Says(words string) {
	words = strings.TrimSpace(words)
	if words != "" {
		r.Kind, r.Answer = Said, words
	}
}

// BranchesFrom places a row under its parent. After a rewind, the next row hangs
// from the parent of the first prompt that was taken back.
func (r *Row) BranchesFrom(parent string) {
	if parent == "" {
		return
	}
	place := Digest(parent)
	r.Place, r.Rewinds = place, func(earlier uint32) bool { return earlier == place }
}

// readRow reads a line, which says nothing unless it is a whole JSON object.
func readRow(adapter Adapter, line string) Row {
	entry, whole := rawjson.Object(line)
	if !whole {
		return Row{}
	}
	return adapter.Read(entry)
}

func (r *Row) saysSomething() bool {
	return r.Kind != Ignored || r.Usage != (Usage{}) || r.Parts != nil || r.Rewinds != nil || r.RewindsTurns > 0
}

// rowSet tells the rows that a client writes again, as after a resume.
type rowSet map[uint64]struct{}

// add reports whether an id is new. "" always is.
func (s rowSet) add(id string) bool {
	const limit = 400_000
	if id == "" {
		return true
	}
	hash := hashOf(id)
	if _, seen := s[hash]; seen {
		return false
	}
	if len(s) >= limit {
		clear(s)
	}
	s[hash] = struct{}{}
	return true
}

func (s rowSet) remove(id string) { delete(s, hashOf(id)) }

func hashOf(id string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return hash.Sum64()
}
