package watch

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/agent/registry"
)

// settle looks in the transcript for the answers that no hook shows.
func (o *observer) settle() {
	if reviewsSection.IsEmpty(o.Session) {
		return
	}
	r := reviewsSection.Of(o.Session)
	if len(r.Asks)+len(r.Approvals) == 0 {
		return
	}
	calls := o.recentCalls()
	o.findComments(r, calls)
	r.Asks = slices.DeleteFunc(r.Asks, func(a ask) bool {
		at := slices.IndexFunc(calls, func(call agent.Call) bool {
			return call.Outcome != agent.Pending && !call.Time.Before(a.At) && a.isFor(call)
		})
		if at < 0 {
			return false
		}
		// A call that ran to its end has a hook of its own, which also knows its run time.
		call := calls[at]
		if call.Outcome != agent.Refused && call.Outcome != agent.Stopped {
			return false
		}
		seen, isReview := a.answer(call, call.Time)
		if isReview && (call.Outcome == agent.Stopped || call.ByPerson) {
			o.add(seen)
			if seen.Modified && a.Interrupt != "" {
				o.revised = append(o.revised, revision{from: a.Interrupt})
			}
		}
		return true
	})
}

// recheckApprovals reads an approval's row while it is still near the transcript's end.
func (o *observer) recheckApprovals() {
	if reviewsSection.IsEmpty(o.Session) {
		return
	}
	r := reviewsSection.Of(o.Session)
	if len(r.Approvals) > 0 && o.Now.Sub(r.Approvals[0].Logged.Time) > transcriptLag {
		o.findComments(r, o.recentCalls())
	}
}

func (o *observer) findComments(r *reviews, calls []agent.Call) {
	var open []approval
	for _, given := range r.Approvals {
		at := slices.IndexFunc(calls, func(call agent.Call) bool { return call.ID == given.CallID && call.Outcome != agent.Pending })
		given.Looks++
		if at < 0 && given.Looks < maxLooks {
			open = append(open, given)
		}
		if at >= 0 && calls[at].Reasoned {
			commented := given.Logged
			commented.Reasoning = true
			o.revised = append(o.revised, revision{given.Logged.line(), &commented})
		}
	}
	r.Approvals = open
}

// recentCalls is empty where there is no transcript to read.
func (o *observer) recentCalls() []agent.Call {
	adapter, err := registry.Named(o.Session.Agent)
	if err != nil || o.Session.Transcript == "" {
		return nil
	}
	calls, _ := agent.RecentCalls(adapter, o.Session.Transcript, transcriptBudget)
	return calls
}
