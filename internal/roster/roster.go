// Package roster lists the recent sessions of a repository or of the machine,
// with those that need their user first.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"coco/internal/engine"
	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Recent is how long after its last event a session is still listed.
const Recent = 7 * 24 * time.Hour

// TaskChars is how much of a task a row holds.
const TaskChars = 300

// Vitals are what the checks make of a session.
type Vitals struct {
	Utilization float64 // 0 if unknown
	Context     string  // the gauge's level
	Level       string  // hatch's
	// Critical and Degraded are set at the levels that call for the user.
	Critical, Degraded bool
}

// Measure puts a session to the checks, which lie above this package.
type Measure func(*workspace.Workspace, *session.Record) Vitals

// Row is one session.
type Row struct {
	Vitals
	ID, Agent, Task string
	State           session.State
	Standing        session.Standing
	// Check is the run that says most of the work; its Name is "" if there was none.
	Check      session.Check
	LastActive time.Time
	// Asking is set while a call waits for the user's answer.
	Asking bool
	// Worktree is where it was last active. Repository, the main checkout, and
	// Branch are "" outside git, and where the folder is gone.
	Worktree, Repository, Branch string
	// Uncommitted counts the files that it changed and that are not committed; nil if unknown.
	Uncommitted    *int
	FromTranscript bool

	tree       *workspace.Workspace
	edited     []string
	transcript string
}

// Need says why the session needs its user, or is "".
func (r Row) Need() string {
	switch {
	case r.State == session.CutOff:
		return "was cut off"
	case r.State == session.Over || r.State == session.Idle:
		return ""
	case r.Asking:
		return "is waiting for your answer"
	case r.Critical:
		return "has little context left"
	case r.Degraded:
		return "is at level " + r.Level
	}
	return ""
}

func (r Row) rank() int {
	if r.Need() != "" {
		return -2
	}
	if r.State != session.Over && (r.Standing == session.Asking || r.Standing == session.StoppedOnRed) {
		return -1
	}
	return slices.Index([]session.State{session.Waiting, session.Working, session.Idle, session.Over}, r.State)
}

// shownCheck keeps what a list shows of a check, as a row may be cached.
func shownCheck(check session.Check) session.Check {
	return session.Check{Name: secret.Mask(text.Line(check.Name)), Failed: check.Failed, Edited: check.Edited, Unproved: check.Unproved}
}

// Roster builds the rows.
type Roster struct {
	// Here is the work tree, or the plain folder, that the list is asked for in.
	Here    *workspace.Workspace
	Store   session.Store
	Measure Measure
	// Rules are what a transcript is put to, as its hooks would have been.
	Rules []engine.Rule
	Now   time.Time
}

// InNeed lists the repository's live sessions that need their user, but for one, which may be nil.
func (r *Roster) InNeed(except *session.Record) []Row {
	rows, _ := r.stored(false, r.Now.Add(-session.LiveFor)) // choosing that one has reported any fault
	return slices.DeleteFunc(rows, func(row Row) bool { return row.Need() == "" || (except != nil && row.ID == except.ID) })
}

// stored lists the sessions that hooks have seen since a time: those of this
// repository and its worktrees, or of the whole machine.
func (r *Roster) stored(wholeMachine bool, since time.Time) ([]Row, error) {
	list := r.Store.InRepository
	if wholeMachine {
		list = r.Store.OnMachine
	}
	records, err := list(since, r.Now)
	var rows []Row
	for _, record := range records {
		if record.Turns+record.Calls == 0 && !record.IsLive(r.Now) {
			continue // it was opened and closed again
		}
		row := r.rowOf(record)
		if !wholeMachine && r.Here.InGit() {
			row.Repository = r.Here.MainRoot // also for a worktree that has been removed
		}
		rows = append(rows, row)
	}
	sortRows(rows)
	return rows, err
}

func (r *Roster) rowOf(record *session.Record) Row {
	tree := workspace.At(record.Root)
	vitals := r.Measure(tree, record) // first, as it catches up with the transcript
	row := Row{
		Vitals: vitals, ID: record.ID, Agent: record.Agent, Task: session.Headline(record.Task(), TaskChars), State: record.State(r.Now), LastActive: record.LastActive,
		Standing: record.Standing(r.Now), Check: shownCheck(record.StandingCheck()),
		Asking: record.Asking, transcript: record.Transcript, edited: record.Ledger().EditedHere(),
	}
	row.place(tree)
	return row
}

func (r *Row) place(tree *workspace.Workspace) {
	r.tree, r.Worktree, r.Repository, r.Branch = tree, tree.Root, "", ""
	if tree.InGit() {
		head, _ := git.Open(tree).Head() // without it the branch is unknown
		r.Repository, r.Branch = tree.MainRoot, head.Branch
	}
}

// sortRows puts first what needs the user, and within each kind the last active.
func sortRows(rows []Row) {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Or(a.rank()-b.rank(), b.LastActive.Compare(a.LastActive)) })
}

// List is every recent session, stored or known only from its transcript.
func (r *Roster) List(wholeMachine bool) ([]Row, error) {
	migrationErr := r.Store.Migrate() // a worktree that has seen no event since the upgrade
	rows, err := r.stored(wholeMachine, r.Now.Add(-Recent))
	rows = append(rows, r.fromTranscripts(wholeMachine, rows)...)
	sortRows(rows)
	return rows, errors.Join(migrationErr, err)
}

// Only keeps the rows whose id starts with a text.
func Only(rows []Row, prefix string) ([]Row, error) {
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !strings.HasPrefix(row.ID, prefix) })
	if prefix != "" && len(rows) == 0 {
		return nil, fmt.Errorf("no recent session starts with %q; leave out --session, or add --all", prefix)
	}
	return rows, nil
}
