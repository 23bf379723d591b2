package session

import (
	"slices"
	"strings"

	"coco/internal/shell"
	"coco/internal/text"
)

// Mark is the point in a folder's history at which a check read the files.
type Mark struct {
	// Step is the folder's last step by then. Order is as that of a step, and places the mark among those of other folders.
	Step  string `json:"step"`
	Order int64  `json:"order"`
	// Doubt says why the files at that point may not be quite those that the check read.
	Doubt string `json:"doubt,omitempty"`
}

// Sighting is the Mark of a call that ran a check. It waits for the call's result, which some clients give only later.
type Sighting struct {
	Call  string `json:"call,omitempty"`
	Check string `json:"check"`
	Mark  Mark   `json:"mark"`
}

const (
	sightingsSection Section[[]Sighting] = "sightings"

	maxSightings = 8
)

// NoteSightings takes in what the history knows of the checks that have just ended.
func (r *Record) NoteSightings(more []Sighting) {
	if len(more) > 0 {
		sightings := sightingsSection.Of(r)
		*sightings = Latest(append(*sightings, more...), maxSightings)
	}
}

// takeMark returns the zero Mark for a run that no hook saw.
func (r *Record) takeMark(call Judged) (mark Mark) {
	if sightingsSection.IsEmpty(r) {
		return mark
	}
	sightings := sightingsSection.Of(r)
	at := slices.IndexFunc(*sightings, func(one Sighting) bool { return one.Call == call.ID && call.ID != "" })
	for i, one := range slices.Backward(*sightings) {
		if at < 0 && one.Check == call.Shell.Check {
			at = i
		}
	}
	if at >= 0 {
		mark = (*sightings)[at].Mark
		*sightings = slices.Delete(*sightings, at, at+1)
	}
	return mark
}

// IsGreen is false for a run whose result was hidden.
func (run Run) IsGreen() bool { return run.Verdict() == Passed }

// RunsOf picks the runs of the check that a person names, by its command or a part of that.
// With no name it picks the tests, or all if no test has run.
func RunsOf(runs []Run, name string) []Run {
	check := text.ClipWords(shell.Parse(name).Check, maxRunNameChars)
	fits := []func(Run) bool{
		func(run Run) bool { return run.Name == name || run.Name == check },
		func(run Run) bool { return strings.Contains(run.Name, name) },
	}
	if name == "" {
		fits[0] = func(run Run) bool { return shell.RunsTests(run.Name) }
	}
	for _, fit := range fits {
		if found := slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return !fit(run) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// LastGreen finds the latest pass among some runs, which come oldest first. If a check is red and has a
// pass of its own, that one is taken: a later pass of another check, or of a part of this one, proves less.
func LastGreen(runs []Run) (green Run, found bool) {
	var reds []string
	for _, run := range slices.Backward(runs) {
		includes := func(other string) bool { return other == run.Name || shell.Includes(run.Name, other) }
		switch {
		case run.IsGreen() && slices.ContainsFunc(reds, includes):
			return run, true
		case run.IsGreen() && !found:
			green, found = run, true
		case !run.Failed, slices.Contains(reds, run.Name):
		case found && (green.Name == run.Name || shell.Includes(green.Name, run.Name)):
			return green, true
		case !found, shell.Includes(run.Name, green.Name):
			reds = append(reds, run.Name)
		}
	}
	return green, found
}

// trimRuns drops the oldest runs, but last of all the latest pass of each check, which is the way back from a long red stretch.
func trimRuns(runs []Run) []Run {
	if len(runs) <= maxRuns {
		return runs
	}
	for at, run := range runs[:maxChecks] {
		isLastPass := run.IsGreen() && !slices.ContainsFunc(runs[at+1:], func(later Run) bool { return later.IsGreen() && later.Name == run.Name })
		if !isLastPass {
			return slices.Delete(runs, at, at+1)
		}
	}
	return runs[1:]
}
