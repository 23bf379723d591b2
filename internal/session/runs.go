package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/shell"
)

// Check is the last run of a test, a build or a linter.
type Check struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Failed  bool   `json:"failed,omitempty"`
	Gist    string `json:"gist,omitempty"`   // a failure's output, on one line
	Reds    int    `json:"reds,omitempty"`   // failed runs in a row
	Faults  int    `json:"faults,omitempty"` // lines that report a failure; with none it may never have started
	Turn    int    `json:"turn,omitempty"`
	Call    int    `json:"call,omitempty"`
	// Revision is Record.Revision after that run.
	Revision int `json:"revision,omitempty"`
	// Edited is set when files have changed since that run.
	Edited bool `json:"edited,omitempty"`
	// Unproved is as for a shell.Result.
	Unproved bool `json:"unproved,omitempty"`
}

// Verdict is that of the check's last run.
func (c Check) Verdict() Verdict { return verdictOf(c.Failed, c.Unproved) }

// Failure is a command that failed the last time it ran.
type Failure struct {
	Command string `json:"command"`
	Output  string `json:"output"`
	// Edited is set when files have changed since that run.
	Edited bool `json:"edited,omitempty"`
}

// Commit is one that the agent made.
type Commit struct {
	ID      string    `json:"id,omitempty"` // "" if neither its output nor git told it
	Subject string    `json:"subject,omitempty"`
	Turn    int       `json:"turn,omitempty"`
	Call    int       `json:"call,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	// Revision is Record.Revision when it was made.
	Revision int `json:"revision,omitempty"`
}

const (
	checksSection  Section[[]Check]   = "checks"
	failingSection Section[[]Failure] = "failing"
	commitsSection Section[[]Commit]  = "commits"

	maxChecks       = 12
	maxFailures     = 5
	maxCommits      = 50
	maxCommandChars = 400
	maxGistChars    = 800
)

// Checks lists the last run of each test or build, latest last.
func (r *Record) Checks() []Check { return *checksSection.Of(r) }

// RedChecks lists those that failed when they last ran, and that no later run has made good. Latest last.
func RedChecks(checks []Check) []Check {
	var reds []Check
	for at, check := range checks {
		makesGood := func(later Check) bool {
			// With no edit between, a narrower run that passes has only left the failure out.
			mayBeMended := later.Revision > check.Revision || check.Faults == 0
			return !later.Failed && (shell.Includes(later.Name, check.Name) || mayBeMended && shell.Alike(later.Name, check.Name))
		}
		if check.Failed && !slices.ContainsFunc(checks[at+1:], makesGood) {
			reds = append(reds, check)
		}
	}
	return reds
}

// StandingCheck is the run that says most of the work as it stands: the latest
// that is still red, or else the latest. Its Name is "" if none has run.
func (r *Record) StandingCheck() Check {
	runs := slices.Concat([]Check{{}}, r.Checks(), RedChecks(r.Checks()))
	return runs[len(runs)-1]
}

// CommitList lists the agent's latest commits, oldest first.
func (r *Record) CommitList() []Commit { return *commitsSection.Of(r) }

func (r *Record) recordRun(call Judged, now time.Time) {
	command, gist := keep(call.Shell.Text, maxCommandChars), keep(call.Result.Gist, maxGistChars)
	if call.Shell.Check != "" {
		if !call.Background && !call.Shell.Background { // its result is not in yet
			r.recordCheck(Check{Name: keep(call.Shell.Check, maxCommandChars), Command: command, Failed: call.Result.Failed, Gist: gist, Faults: call.Result.Faults, Unproved: call.Result.Unproved}, r.takeMark(call), now)
		}
		return
	}
	if !call.Result.Failed && failingSection.IsEmpty(r) {
		return
	}
	failing := failingSection.Of(r)
	*failing = slices.DeleteFunc(*failing, func(failure Failure) bool { return failure.Command == command })
	// A look-up that fails has given its answer, and leaves no work unfinished.
	if call.Result.Failed && call.Effect != shell.Looks {
		*failing = Latest(append(*failing, Failure{Command: command, Output: gist}), maxFailures)
	}
}

func (r *Record) recordCheck(check Check, mark Mark, now time.Time) {
	checks := checksSection.Of(r)
	if at := slices.IndexFunc(*checks, func(other Check) bool { return other.Name == check.Name }); at >= 0 {
		check.Reds = (*checks)[at].Reds
		*checks = slices.Delete(*checks, at, at+1)
	}
	check.Reds++
	if !check.Failed {
		check.Reds, check.Gist = 0, ""
	}
	check.Turn, check.Call, check.Revision = r.Turns, r.Calls, r.Revision
	*checks = Latest(append(*checks, check), maxChecks)
	r.logRun(check, mark, now)
}

// NoteRewrite takes in that an undo or a restore has changed files, so that no earlier run vouches for them.
func (r *Record) NoteRewrite() {
	r.Revision++
	r.outdateRuns()
}

// outdateRuns notes that files have changed since every run so far.
func (r *Record) outdateRuns() {
	if !checksSection.IsEmpty(r) {
		for i := range r.Checks() {
			r.Checks()[i].Edited = true
		}
	}
	if !failingSection.IsEmpty(r) {
		failing := *failingSection.Of(r)
		for i := range failing {
			failing[i].Edited = true
		}
	}
}

func (r *Record) recordCommit(call Judged, world World) {
	commit := Commit{ID: call.Result.Commit, Subject: call.Result.Subject}
	if !call.Shell.Commits || (commit.ID == "" && call.Outcome != agent.Succeeded) {
		return
	}
	if disk := world.Disk(); commit.ID == "" && disk != nil {
		if head := disk.LastCommit(); r.mayHaveMade(head, call) {
			commit = head
		}
	}
	r.Commits++
	commit = Commit{ID: keep(commit.ID, 64), Subject: keep(cmp.Or(commit.Subject, call.Shell.Subject), maxLabelChars), Turn: r.Turns, Call: r.Calls + 1, Time: world.Now(), Revision: r.Revision}
	commits := commitsSection.Of(r)
	*commits = Latest(append(*commits, commit), maxCommits)
}

// mayHaveMade reports whether the commit at HEAD can be that of a quiet call, which may have run in another repository.
func (r *Record) mayHaveMade(head Commit, call Judged) bool {
	if call.Shell.Subject != "" && strings.Contains(head.Subject, call.Shell.Subject) {
		return true
	}
	isKnown := slices.ContainsFunc(r.CommitList(), func(earlier Commit) bool { return earlier.ID == head.ID })
	return !isKnown && !strings.HasPrefix(r.StartHead, head.ID)
}
