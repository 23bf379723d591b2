// Package session keeps what coco has observed of each agent session.
//
// A Record has a small core, which every event updates, and named sections,
// which are decoded only when asked for: the turns, the latest calls, the last
// run of each check, and the ledger of who changed which file. Apply decides
// each of these once, as an event enters; everything else only reads them. A
// Store does the locking and the I/O.
package session

import (
	"time"

	"coco/internal/agent"
)

// Record is one session.
type Record struct {
	ID      string `json:"id"`
	Agent   string `json:"agent"`
	Process string `json:"process,omitempty"`
	agent.Position
	Root string `json:"root,omitempty"` // the work tree last active in, or the folder

	Started    time.Time `json:"started"`
	StartHead  string    `json:"start_head,omitempty"` // the commit that HEAD was at then
	LastActive time.Time `json:"last_active"`
	Ended      bool      `json:"ended,omitempty"`
	Cleared    bool      `json:"cleared,omitempty"`   // it was ended by /clear
	Continued  bool      `json:"continued,omitempty"` // the session after that /clear has begun
	Asking     bool      `json:"asking,omitempty"`    // a call waits for the person's answer

	Turns        int `json:"turns"`       // prompts that a person typed
	TurnsInEpoch int `json:"turns_epoch"` // the same, since the last compaction
	Calls        int `json:"calls"`       // the main agent's tool calls
	Edits        int `json:"edits"`       // writes to the work tree, sub-agents' too
	Commits      int `json:"commits,omitempty"`
	// Revision rises with every change to the files, whoever made it.
	Revision int `json:"revision,omitempty"`
	// Eventful is set from a prompt, a failure or a change until an event reaches the model.
	// A rule that is too slow for every call waits for it.
	Eventful bool  `json:"eventful,omitempty"`
	Meter    Meter `json:"meter"`

	Said      []string `json:"said,omitempty"`      // keys of the notices given
	Noticed   bool     `json:"noticed,omitempty"`   // a notice suggested saving the work
	Inherited bool     `json:"inherited,omitempty"` // it took over another session's task
	BriefDue  BriefDue `json:"brief_due,omitempty"`

	sections []*section
}

// BriefDue is what the next event that reaches the model should carry.
type BriefDue string

// The reasons for a brief, or for a pointer to one.
const (
	AfterCompaction BriefDue = "compaction"
	AfterClear      BriefDue = "clear"
	ResumeHint      BriefDue = "hint"
)

// Moment is a point in a session, by its Record's counters.
type Moment struct {
	Turn     int `json:"turn,omitempty"`
	Call     int `json:"call,omitempty"`
	Edits    int `json:"edits,omitempty"`
	Revision int `json:"revision,omitempty"`
}

// Moment is the present one.
func (s *Record) Moment() Moment { return Moment{s.Turns, s.Calls, s.Edits, s.Revision} }

// IsNew reports whether no event has been applied yet.
func (s *Record) IsNew() bool { return s.Started.IsZero() }

// LiveFor is the silence after which a session counts as closed.
const LiveFor = 12 * time.Hour

// IsLive reports whether the session may still be open. A client that crashes
// sends no SessionEnd, so a long silence also counts as its end.
func (s *Record) IsLive(now time.Time) bool {
	return !s.Ended && !s.Continued && now.Sub(s.LastActive) < LiveFor
}
