// Package review makes the page of `coco review`: one HTML file that needs no server and loads nothing.
//
// A [Page] is plain data. [Compose] fills its turns from a session's Record, its transcript
// and its steps, and [Page.HTML] puts it into the file as JSON. The script in assets/
// builds the document from that with text nodes only, so no prompt or file can become markup.
package review

import (
	"time"

	"coco/internal/report"
)

// Page is a run, as the page shows it. Every text in it is clean and masked.
type Page struct {
	Title    string    `json:"title"`
	Session  string    `json:"session"`
	Agent    string    `json:"agent"`
	Project  string    `json:"project"`
	Standing string    `json:"standing"`
	Started  time.Time `json:"started,omitzero"`
	Ended    time.Time `json:"ended,omitzero"`
	// Window is the size of the context in tokens; 0 if unknown.
	Window int `json:"window"`
	// Undo is the command that takes the ids of steps and hunks.
	Undo string `json:"undo"`

	Facts []report.Fact `json:"facts,omitempty"`
	// Checks has the last run of each test or build, the failing ones first.
	Checks []report.Check `json:"checks,omitempty"`
	Turns  []Turn         `json:"turns"`
}

// Turn is one prompt, and all that came of it. Turn 0 holds what came before any prompt.
type Turn struct {
	Number  int       `json:"number"`
	Time    time.Time `json:"time,omitzero"`
	Prompt  string    `json:"prompt"`
	Closing string    `json:"closing,omitempty"` // the agent's last words
	Ending  string    `json:"ending,omitempty"`
	Calls   int       `json:"calls"`

	Entries  []Entry   `json:"entries,omitempty"`
	Readings []Reading `json:"readings,omitempty"`
}

// Reading is the size of the context after so many calls of a turn.
type Reading struct {
	Call   int `json:"call"`
	Tokens int `json:"tokens"`
}

// Entry is one thing that happened in a turn. Exactly one of its pointers is set.
type Entry struct {
	Call int       `json:"call"` // counted within its turn
	Time time.Time `json:"time,omitzero"`

	Step       *Step       `json:"step,omitempty"`
	Run        *Run        `json:"run,omitempty"`
	Commit     *Commit     `json:"commit,omitempty"`
	Compaction *Compaction `json:"compaction,omitempty"`
	Notice     *Notice     `json:"notice,omitempty"`
}

// Run is one run of a test or a build.
type Run struct {
	Name         string   `json:"name"`
	Passed       *bool    `json:"passed"` // nil if the run proved nothing
	Output       string   `json:"output,omitempty"`
	TestsChanged []string `json:"testsChanged,omitempty"`
}

// Commit is one that the agent made.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Compaction is the context being replaced by a summary.
type Compaction struct {
	Automatic bool `json:"automatic"`
}

// Notice is one that coco gave, or would have given.
type Notice struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Step is a change to the files.
type Step struct {
	// ID is "" for an edit that only the transcript tells of, which cannot be undone.
	ID      string `json:"id,omitempty"`
	By      string `json:"by"` // "agent", or the history's word for another author
	Summary string `json:"summary"`
	// Discards is set if it destroyed work that was not committed.
	Discards bool   `json:"discards,omitempty"`
	UndoneBy string `json:"undoneBy,omitempty"`
	// UndoneHunks are those that were undone on their own, as ID:N.
	UndoneHunks []string `json:"undoneHunks,omitempty"`
	// Remarks say what the files do not: that part of the step was not seen, or may be someone else's.
	Remarks []string `json:"remarks,omitempty"`

	Files []File `json:"files,omitempty"`
	// MoreFiles counts those that there was no room for.
	MoreFiles int `json:"moreFiles,omitempty"`
	Added     int `json:"added"`
	Removed   int `json:"removed"`
}

// ByAgent is the author of the session's own steps.
const ByAgent = "agent"

// Status is what a step did to a file.
type Status string

// The statuses.
const (
	Edited  Status = "edited"
	Added   Status = "added"
	Deleted Status = "deleted"
	Renamed Status = "renamed"
	Written Status = "written" // whole, over whatever was there
)

// File is one file's part in a step.
type File struct {
	Path   string `json:"path"`
	From   string `json:"from,omitempty"` // the name before a rename
	Status Status `json:"status"`
	// Note says why no lines are shown, as the rest of a sentence about the file.
	Note    string `json:"note,omitempty"`
	Hunks   []Hunk `json:"hunks,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// Hunk is one passage of a diff.
type Hunk struct {
	// Number counts through the step's whole diff from 1, as `coco undo ID:N` does. It is 0 if that is not known.
	Number int `json:"number,omitempty"`
	// Old and New are its first lines on each side; both are 0 if unknown.
	Old     int    `json:"old,omitempty"`
	New     int    `json:"new,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Text is its lines, each after a space, a plus or a minus.
	Text string `json:"text"`
	// MoreLines counts those that there was no room for.
	MoreLines int `json:"moreLines,omitempty"`
}
