package watch

import (
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/session"
)

// reviews follows permission prompts from the question to the answer.
type reviews struct {
	Asks []ask `json:"asks,omitempty"`
	// Approvals are logged already. A comment given with one shows only in the
	// transcript, and only after the hook has run.
	Approvals []approval `json:"approvals,omitempty"`
	// Refused is when the person last refused a call in this turn.
	Refused time.Time `json:"refused,omitzero"`
}

type ask struct {
	Kind     agent.CallKind `json:"kind"`
	Subject  uint32         `json:"subject"`
	At       time.Time      `json:"at"`
	SubAgent bool           `json:"sub_agent,omitempty"`
	// Interrupt is the logged line of a stop that may turn out to be this call's refusal.
	Interrupt string `json:"interrupt,omitempty"`
}

type approval struct {
	CallID string      `json:"call"`
	Logged Observation `json:"logged"`
	Looks  int         `json:"looks,omitempty"`
}

const (
	reviewsSection session.Section[reviews] = "watch-reviews"

	maxPending       = 16
	maxLooks         = 3
	transcriptBudget = 1 << 20
	// transcriptLag is how long a client may take to write a result down.
	transcriptLag = 500 * time.Millisecond
)

// subject identifies a call without its id, which a permission request lacks.
// It is 0 for a call that only its kind identifies.
func subject(call agent.Call) uint32 {
	var identity string
	switch {
	case call.Kind == agent.Plan, call.Kind == agent.Question: // the answer changes their input
	case call.Command != "":
		identity = call.Command
	case len(call.Paths) > 0:
		identity = strings.Join(call.Paths, "\n")
	case call.Tool != "":
		identity = call.Tool + strings.Join(strings.Fields(call.Input), "")
	}
	return crc32.ChecksumIEEE([]byte(identity))
}

func (a ask) isFor(call agent.Call) bool {
	return a.Kind == call.Kind && (a.Subject == 0 || a.Subject == subject(call))
}

func (o *observer) hasAsks() bool {
	return !reviewsSection.IsEmpty(o.Session) && len(reviewsSection.Of(o.Session).Asks) > 0
}

func (o *observer) asked(event agent.Event) {
	o.settle()
	r := reviewsSection.Of(o.Session)
	for _, call := range event.Calls {
		r.Asks = slices.DeleteFunc(r.Asks, func(earlier ask) bool { return earlier.isFor(call) && earlier.SubAgent == event.SubAgent })
		r.Asks = session.Latest(append(r.Asks, ask{Kind: call.Kind, Subject: subject(call), At: o.Now, SubAgent: event.SubAgent}), maxPending)
	}
}

// ended takes in a call's end, and reports whether the person had been asked about it.
func (o *observer) ended(call agent.Call) (reviewed bool) {
	// A headless client refuses by itself. Whether a person did, an interrupt or the transcript will say.
	if !o.hasAsks() || (call.Outcome == agent.Refused && !call.Reasoned && !call.ByPerson) {
		return false
	}
	r := reviewsSection.Of(o.Session)
	at := slices.IndexFunc(r.Asks, func(a ask) bool { return a.isFor(call) })
	if at < 0 {
		return false
	}
	seen, isReview := r.Asks[at].answer(call, o.Now)
	r.Asks = slices.Delete(r.Asks, at, at+1)
	if call.Outcome == agent.Refused && !call.Reasoned {
		r.Refused = o.Now
	}
	if isReview {
		o.add(seen)
	}
	if isReview && !seen.Modified && !seen.Reasoning && call.ID != "" && len(call.ID) <= 200 {
		r.Approvals = session.Latest(append(r.Approvals, approval{CallID: call.ID, Logged: seen}), maxPending)
	}
	return isReview
}

// answer is the observation for a call that ended at the given time.
func (a ask) answer(call agent.Call, end time.Time) (seen Observation, isReview bool) {
	seen = Observation{Time: end, Type: typePermission, Modified: call.Outcome == agent.Refused, Reasoning: call.Reasoned}
	if a.Kind == agent.Plan {
		seen.Type = typePlan
	}
	seen = seen.Took(end.Sub(a.At) - call.Duration)
	instant := a.Kind == agent.Plan || a.Kind == agent.Edit || a.Kind == agent.Read
	seen.AtMost = seen.Seconds != nil && !seen.Modified && !instant && call.Duration == 0
	return seen, a.Kind != agent.Question
}

func (o *observer) interrupted(refused bool) {
	r := reviewsSection.Of(o.Session)
	last := len(r.Asks) - 1
	if refused && last >= 0 {
		// Clients show one prompt at a time; any earlier one has been answered.
		if seen, isReview := r.Asks[last].answer(agent.Call{Outcome: agent.Refused}, o.Now); isReview {
			o.add(seen)
		}
		r.Asks = r.Asks[:last]
		return
	}
	if refused {
		o.add(Observation{Type: typePermission, Modified: true})
		return
	}
	// Some clients send the same event for a refusal as for a stop.
	o.settle()
	if o.Now.Sub(r.Refused) < time.Second || slices.ContainsFunc(o.added, func(seen Observation) bool { return seen.Modified }) {
		return
	}
	stop := Observation{Time: o.Now, Type: typeInterrupt, Modified: true}
	o.add(stop)
	for i := range r.Asks {
		r.Asks[i].Interrupt = stop.line()
	}
}

// closeTurn gives up on the answers that nothing has shown. A later call that
// a rule allows must not be taken for one.
func (o *observer) closeTurn() {
	reviewsSection.Of(o.Session).Refused = time.Time{}
	o.settle()
	if o.hasAsks() {
		r := reviewsSection.Of(o.Session)
		r.Asks = slices.DeleteFunc(r.Asks, func(a ask) bool { return !a.SubAgent || o.Now.Sub(a.At) > time.Hour })
	}
}
