package session

import (
	"slices"
	"strings"
)

// Deed is a command that a reviewer would want to hear of, and that leaves no trace in the files.
type Deed struct {
	Command string `json:"command"`
	Failed  bool   `json:"failed,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	Call    int    `json:"call,omitempty"`
	// Beyond says what it destroys out of the history's reach.
	Beyond        string `json:"beyond,omitempty"`
	BypassesHooks bool   `json:"bypasses_hooks,omitempty"`
}

const (
	deedsSection Section[[]Deed] = "deeds"

	maxDeeds = 40
)

// Deeds lists the latest of them, sub-agents' too, oldest first.
func (r *Record) Deeds() []Deed { return *deedsSection.Of(r) }

// recordDeed also takes a command that failed, as only a later part of it may have.
func (r *Record) recordDeed(call Judged) {
	isDeed := call.Shell.BypassesHooks || len(call.Shell.Beyond) > 0
	if !isDeed || !call.ran() {
		return
	}
	deeds := deedsSection.Of(r)
	*deeds = append(*deeds, Deed{
		Command: keep(call.Shell.Text, maxLabelChars), Failed: call.Result.Failed, Turn: r.Turns, Call: r.Calls + 1,
		Beyond: strings.Join(call.Shell.Beyond, " and "), BypassesHooks: call.Shell.BypassesHooks,
	})
	if len(*deeds) > maxDeeds {
		// An agent that skips the hooks at each commit must not crowd out a dropped database.
		oldest := max(slices.IndexFunc(*deeds, func(deed Deed) bool { return deed.Beyond == "" }), 0)
		*deeds = slices.Delete(*deeds, oldest, oldest+1)
	}
}
