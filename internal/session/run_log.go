package session

import (
	"path"
	"slices"
	"strings"
	"time"

	"coco/internal/shell"
	"coco/internal/text"
)

// Run is one run of a test, a build or a linter.
type Run struct {
	Name   string    `json:"name"`
	Failed bool      `json:"failed,omitempty"`
	Time   time.Time `json:"time"`
	Turn   int       `json:"turn,omitempty"`
	Call   int       `json:"call,omitempty"`
	// Revision is Record.Revision after it.
	Revision int `json:"revision,omitempty"`
	// Unproved is as for a Check.
	Unproved bool `json:"unproved,omitempty"`
	// Mark is zero if the history did not see it.
	Mark Mark `json:"mark,omitzero"`
	// TestsChanged are the tests that the agent changed or deleted between the red run before it and this green one.
	TestsChanged []string `json:"tests_changed,omitempty"`
}

const (
	runsSection Section[[]Run] = "runs"

	maxRuns         = 150
	maxRunNameChars = 80
	maxTestsChanged = 20
)

// Runs lists the latest runs of all checks, oldest first.
func (r *Record) Runs() []Run { return *runsSection.Of(r) }

// Verdict says how the run ended.
func (run Run) Verdict() Verdict { return verdictOf(run.Failed, run.Unproved) }

// IsOf reports whether it is a run of that check.
func (run Run) IsOf(check Check) bool { return run.Name == text.ClipWords(check.Name, maxRunNameChars) }

func (r *Record) logRun(check Check, mark Mark, now time.Time) {
	runs := runsSection.Of(r)
	run := Run{Name: keep(check.Name, maxRunNameChars), Failed: check.Failed, Time: now.Truncate(time.Second), Turn: r.Turns, Call: r.Calls, Revision: r.Revision, Unproved: check.Unproved, Mark: mark}
	red, found := firstOfReds(*runs, func(name string) bool { return name == run.Name })
	if !found { // agents often make a failure good with a narrower command
		red, found = firstOfReds(*runs, shell.RunsTests)
	}
	if found && !run.Failed && shell.RunsTests(check.Name) {
		changed := slices.DeleteFunc(r.EditedSince(red.Revision), func(name string) bool { return !IsTest(name) })
		run.TestsChanged = Latest(changed, maxTestsChanged)
	}
	*runs = trimRuns(append(*runs, run))
}

// firstOfReds finds where some checks began to fail, if their latest run did.
func firstOfReds(runs []Run, counts func(name string) bool) (first Run, found bool) {
	for _, run := range slices.Backward(runs) {
		if !counts(run.Name) {
			continue
		}
		if !run.Failed {
			break
		}
		first, found = run, true
	}
	return first, found
}

// IsTest reports whether a file is a test or what one expects, by its name or its folder's.
func IsTest(name string) bool {
	const folders text.Words = "test tests spec specs e2e testdata __tests__ __snapshots__"
	const marks text.Words = "test tests spec conftest"
	if folders.HasAny(strings.Split(strings.ToLower(path.Dir(name)), "/")) {
		return true
	}
	base := path.Base(name)
	if path.Ext(base) == ".md" {
		return false
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("._-", r) })
	return marks.HasAny(words) || strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests")
}
