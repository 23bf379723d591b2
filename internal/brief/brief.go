// Package brief hands a task on. A Brief gathers what the next context needs:
// the request, what was agreed, and where the work stands. It is rendered as the
// text for an agent, as a request to a summariser, and as the Progress that a
// handoff or a comment reports.
//
// A Record is enough. AddNotes and AddTree put in what a work tree knows.
// Credentials are masked in everything that leaves the package.
package brief

import (
	"cmp"
	"time"

	"coco/internal/notes"
	"coco/internal/session"
)

// Brief is a task and the state of its work.
type Brief struct {
	now   time.Time
	story session.Story
	task  session.Task

	// These come from a session's Record, and are missing from a story that was saved.
	remarks []session.Remark
	steps   []session.Call
	calls   int
	commits []session.Commit

	notes notes.SessionState
	// withheld are files of notes that are named and not quoted.
	withheld  []string
	tree      *tree    // nil without a repository
	elsewhere string   // the top of that tree, if the reader is in another
	setbacks  []string // what the history knows to be discarded, undone or restored
	saved     *Saved
	owners    session.Owners
	// canRecall is set if the reader may search past sessions.
	canRecall bool
}

// Of is the brief of a session.
func Of(record *session.Record, now time.Time) *Brief {
	b := OfStory(record.Story(), now)
	b.remarks, b.steps, b.calls, b.commits = record.Remarks(), record.RecentCalls(), record.Calls, record.CommitList()
	return b
}

// OfStory is the brief of a task that has outlived its session's Record.
func OfStory(story session.Story, now time.Time) *Brief {
	return &Brief{now: now, story: story, task: story.Talk.Task()}
}

// AddNotes adds what the session files hold.
func (b *Brief) AddNotes(state notes.SessionState) { b.notes = state }

// NameNotes only says where the session files are.
func (b *Brief) NameNotes(state notes.SessionState) { b.withheld = state.Sources }

// AddOwners adds which uncommitted files are the work of other sessions.
func (b *Brief) AddOwners(owners session.Owners) { b.owners = owners }

// OfferRecall tells the reader how to look further back.
func (b *Brief) OfferRecall() { b.canRecall = true }

// SetTask puts a task that was given outright in the place of the session's.
func (b *Brief) SetTask(task string) {
	b.story.Talk.Correct(task)
	b.task = b.story.Talk.Task()
}

// Task is the request that opened the work under way, else the task that the notes record, else "".
func (b *Brief) Task() string { return cmp.Or(b.task.Request, b.notes.Task) }

// Headline is a task on one line. It is all of the person's words that a file
// which may be committed, or a comment, gets unasked.
func Headline(task string) string { return session.Headline(task, 120) }
