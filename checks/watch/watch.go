// Package watch keeps a private picture of how a person reviews an agent's work.
//
// Observe turns one agent event into Changes, a Log stores them, and Summarize
// works out the zone when someone asks. Nothing is scored along the way.
//
// It is purely observational. Only hooks, to record, and cmd, to summarise, may
// import it, and it imports no other check.
package watch

import (
	"time"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Site is the work tree and the session under observation.
type Site struct {
	Workspace *workspace.Workspace
	Folder    *workspace.Folder // .cocoplus; nil where there is no shared log
	Sessions  session.Store
	Session   *session.Record // Observe needs one; Summarize does not
	Now       time.Time
}

// Changes is what one event means for the log.
type Changes struct {
	// SummaryDue is set at the moments when the person is shown the summary.
	SummaryDue bool

	restart bool
	added   []Observation
	revised []revision
}

// revision corrects a logged line with what came to light later. A nil to withdraws it.
type revision struct {
	from string
	to   *Observation
}

// IsEmpty reports whether there is nothing to store or show.
func (c Changes) IsEmpty() bool {
	return !c.SummaryDue && !c.restart && len(c.added)+len(c.revised) == 0
}

// tally holds the facts that bear on the summary and are nobody's review.
type tally struct {
	Kept     int  `json:"kept,omitempty"` // files written with no prompt and left as they were
	Parallel bool `json:"parallel,omitempty"`
}

const tallySection session.Section[tally] = "watch-tally"

// observer gathers the changes of one event.
type observer struct {
	Site
	Changes
}

func (o *observer) add(seen Observation) {
	if seen.Time.IsZero() {
		seen.Time = o.Now
	}
	o.added = append(o.added, seen)
}

// Observe takes in an event that has been applied to the session, and the changes to files that it found.
func Observe(site Site, event agent.Event, found []session.Change) Changes {
	o := observer{Site: site}
	reviewed := false
	if event.Kind == agent.AfterTool {
		o.recheckApprovals()
		for _, call := range event.Calls {
			reviewed = o.ended(call) || reviewed
		}
	}
	o.noteChanges(found, reviewed)
	if event.SubAgent || (event.Kind == agent.AfterTool && o.Session.Delegations().Started > 0) {
		tallySection.Of(o.Session).Parallel = true
	}
	switch {
	case event.Kind == agent.PermissionAsked:
		o.asked(event)
	case event.Kind == agent.Interrupt:
		o.interrupted(event.Refused)
	case event.SubAgent:
	case event.Kind == agent.TurnEnd:
		o.settle()
		o.turnEnded(event.Answer)
	case event.Kind == agent.Prompt && event.Machine:
		o.closeTurn()
	case event.Kind == agent.Prompt:
		o.closeTurn()
		o.judgeFiles()
		o.prompted(event.Prompt)
	case event.Kind == agent.SessionEnd:
		o.closeTurn()
		o.judgeFiles()
		o.forgetFiles() // who changes them before a resume is anyone's guess
	}
	return o.Changes
}

// startAfresh forgets all that the session has shown so far.
func (o *observer) startAfresh() {
	o.Changes = Changes{restart: true}
	*tallySection.Of(o.Session) = tally{}
	*reviewsSection.Of(o.Session) = reviews{}
	*pipelineSection.Of(o.Session) = pipeline{}
	o.forgetFiles()
}
