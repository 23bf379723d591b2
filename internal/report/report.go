// Package report makes the digest of a session: what a person reads after a long
// run. It only reads the Record, and masks every credential in it.
package report

import (
	"slices"
	"time"

	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Report is what happened in a session. Its JSON keys are those of `coco report`.
type Report struct {
	Turns       int `json:"turns"`
	Calls       int `json:"calls"`
	Compactions int `json:"compactions"`

	Asked   []Turn   `json:"asked"` // oldest first; a long session's early ones are missing
	Files   []string `json:"files"` // those that the agent changed, latest first
	Commits []Commit `json:"commits"`
	Checks  []Check  `json:"checks"`  // the failing ones first
	Notices []Notice `json:"notices"` // oldest first

	// Added, Deleted and Renamed compare the session's end with its start. Edited are the rest of Files.
	Added   []string `json:"added"`
	Deleted []string `json:"deleted"`
	Renamed []Move   `json:"renamed"`
	Edited  []string `json:"-"`

	Ruled         []Ruled `json:"named_by_rules"`
	HooksBypassed []Deed  `json:"hooks_bypassed"`
	Beyond        []Deed  `json:"beyond_reach"` // of the history

	// MoreFiles and MoreCommits count those that the Record had no room for.
	MoreFiles   int `json:"more_files"`
	MoreCommits int `json:"more_commits"`

	// MoreEdited is MoreFiles, less those that the moves account for.
	MoreEdited int `json:"-"`

	Task      string               `json:"-"`
	Compacted []session.Compaction `json:"-"`
}

// Turn is one prompt, and what came of it.
type Turn struct {
	Turn    int       `json:"turn"`
	Time    time.Time `json:"time,omitzero"`
	Words   string    `json:"prompt"`
	Calls   int       `json:"calls"`
	Edits   int       `json:"edits"`
	Commits int       `json:"commits"`
	// Ending is answered, interrupted, rate-limit, error, or open.
	Ending string `json:"ending"`
	Said   string `json:"-"` // the agent's last words
}

// Open is the Ending of a turn that has none.
const Open = "open"

// Commit is one that the agent made.
type Commit struct {
	ID      *string `json:"id"`
	Subject string  `json:"subject"`
	Turn    int     `json:"turn"`
}

// Check is the last run of a test or build.
type Check struct {
	Command string `json:"command"`
	Name    string `json:"name"`
	// Passed is nil if the run proved nothing.
	Passed *bool `json:"passed"`
	// Overtaken is set on a failure that a later run of a like check has made good.
	Overtaken    bool   `json:"overtaken"`
	Output       string `json:"output"` // of a failure, on one line
	ChangedSince bool   `json:"changed_since"`
	Call         int    `json:"call"`
	Turn         int    `json:"turn"`
	// TestsChanged are the tests that were changed or deleted between a red run and a green run of this check.
	TestsChanged []string `json:"tests_changed"`
}

// Deed is a command that left no trace in the files.
type Deed struct {
	Command  string `json:"command"`
	Destroys string `json:"destroys,omitempty"`
	Failed   bool   `json:"failed"`
	Call     int    `json:"call"`
	Turn     int    `json:"turn"`
}

// Notice is one that coco gave, or would have given.
type Notice struct {
	Kind string `json:"kind"`
	Call int    `json:"call"`
	Turn int    `json:"turn"`
	Text string `json:"text"`
}

// Of digests a Record, and the moves that its session made, oldest first.
func Of(record *session.Record, moves []Move) Report {
	r := Report{
		Turns: record.Turns, Calls: record.Calls, Compactions: record.Meter.Compactions, Compacted: record.Compactions(), Task: secret.Shown(record.Task()),
		Asked: []Turn{}, Files: []string{}, Commits: []Commit{}, Checks: []Check{}, Notices: []Notice{},
		Added: []string{}, Deleted: []string{}, Renamed: []Move{}, Ruled: ruledFiles(record), HooksBypassed: []Deed{}, Beyond: []Deed{},
		MoreFiles: record.Ledger().DroppedEdits(), MoreCommits: record.Commits - len(record.CommitList()),
	}
	for _, turn := range record.Talk().Own() {
		r.Asked = append(r.Asked, newTurn(turn))
	}
	for _, edit := range slices.Backward(record.Ledger().Edits()) {
		if !workspace.IsBookkeeping(edit.Name) {
			r.Files = append(r.Files, edit.Name)
		}
	}
	r.sortFiles(moves)
	r.addDeeds(record.Deeds())
	for _, commit := range record.CommitList() {
		entry := Commit{Subject: secret.Shown(commit.Subject), Turn: commit.Turn}
		if commit.ID != "" {
			entry.ID = &commit.ID
		}
		r.Commits = append(r.Commits, entry)
	}
	reds := session.RedChecks(record.Checks())
	var others []Check
	for _, check := range slices.Backward(record.Checks()) {
		stands := slices.Contains(reds, check)
		entry := Check{
			Command: secret.Shown(check.Command), Name: secret.Shown(check.Name), Passed: check.Verdict().IsPass(), Overtaken: check.Failed && !stands,
			Output: secret.Shown(check.Gist), ChangedSince: check.Edited, Call: check.Call, Turn: check.Turn, TestsChanged: testsChanged(record, check),
		}
		if stands {
			r.Checks = append(r.Checks, entry)
		} else {
			others = append(others, entry)
		}
	}
	r.Checks = append(r.Checks, others...)
	for _, notice := range record.Notices() {
		r.Notices = append(r.Notices, Notice{notice.Kind, notice.Call, notice.Turn, secret.Shown(notice.Text)})
	}
	return r
}

func newTurn(turn session.Turn) Turn {
	ending := string(turn.Ending)
	if turn.Ending == session.Unended {
		ending = Open
	}
	return Turn{turn.Number, turn.Time, secret.Shown(turn.Words), turn.Did.Calls, turn.Did.Edits, turn.Did.Commits, ending, secret.Shown(turn.Said)}
}

func testsChanged(record *session.Record, check session.Check) []string {
	changed := []string{}
	for _, run := range record.Runs() {
		if run.IsOf(check) {
			changed = append(changed, run.TestsChanged...)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func (r *Report) addDeeds(deeds []session.Deed) {
	for _, deed := range deeds {
		entry := Deed{Command: secret.Shown(deed.Command), Destroys: deed.Beyond, Failed: deed.Failed, Call: deed.Call, Turn: deed.Turn}
		if deed.Beyond != "" {
			r.Beyond = append(r.Beyond, entry)
		}
		if deed.BypassesHooks {
			r.HooksBypassed = append(r.HooksBypassed, entry)
		}
	}
}
