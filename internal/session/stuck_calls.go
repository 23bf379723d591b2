package session

import (
	"slices"

	"coco/internal/shell"
)

// red follows one command from its first failure until it passes.
type red struct {
	Stretch
	// Fewest is the least that it has had to report. An attempt that lowers it is progress.
	Fewest int `json:"fewest,omitempty"`
	// The Record's counters at its last run.
	LastCall int `json:"last_call,omitempty"`
	LastTurn int `json:"last_turn,omitempty"`
	Revision int `json:"revision,omitempty"`
}

const (
	redsSection Section[[]red] = "stuck.reds"

	maxReds = 4
	// A command that has not been run for this long has been left behind.
	redCalls = 50
	redTurns = 3
)

// followRun takes in a command that has ended.
func (r *Record) followRun(call Judged) {
	isWork := call.Effect != shell.Looks && !call.Background && !call.Shell.Background
	if !isWork || !call.Result.Failed && redsSection.IsEmpty(r) {
		return
	}
	name := call.Shell.Text
	if call.Shell.Check != "" {
		name = call.Shell.Check
	}
	name = keep(name, maxCommandChars)
	reds := redsSection.Of(r)
	*reds = slices.DeleteFunc(*reds, func(run red) bool {
		return r.hasLeft(run) || !call.Result.Failed && (run.Trouble == name || shell.Includes(call.Shell.Check, run.Trouble))
	})
	if !call.Result.Failed {
		return
	}
	run := red{Stretch: Stretch{Sign: StaysRed, Trouble: name, Turn: r.Turns, Call: r.Calls}, Fewest: call.Result.Faults}
	if call.Shell.Check != "" && !shell.RunsTests(call.Shell.Check) {
		run.Grace = 1 // a compiler shows its errors a few at a time
	}
	at := slices.IndexFunc(*reds, func(other red) bool { return other.Trouble == name })
	if at >= 0 {
		run = r.failedAgain((*reds)[at], call.Result)
		*reds = slices.Delete(*reds, at, at+1)
	}
	run.LastCall, run.LastTurn, run.Revision = r.Calls, r.Turns, r.Revision
	if len(*reds) == maxReds { // one-off failures must not push out a long run of them
		shortest := slices.MinFunc(*reds, func(a, b red) int { return a.Count - b.Count })
		*reds = slices.DeleteFunc(*reds, func(other red) bool { return other.Trouble == shortest.Trouble })
	}
	*reds = append(*reds, run)
}

func (r *Record) failedAgain(run red, result shell.Result) red {
	files := r.editedSince(run.Revision, 0)
	switch {
	case len(files) == 0: // the same run again, perhaps through another pipe
	case result.Faults > 0 && result.Faults < run.Fewest:
		run.Fewest = result.Faults
	default:
		attempt := Attempt{Files: files, Outcome: result.Line}
		for _, remark := range r.Remarks() {
			if remark.Calls >= run.LastCall && attempt.Idea == "" {
				attempt.Idea = remark.Text
			}
		}
		run.add(attempt)
	}
	return run
}

func (r *Record) hasLeft(run red) bool {
	return r.Calls-run.LastCall > redCalls || r.Turns-run.LastTurn > redTurns
}

func (r *Record) stayingRed() []Stretch {
	if redsSection.IsEmpty(r) {
		return nil
	}
	var stretches []Stretch
	for _, run := range *redsSection.Of(r) {
		if !r.hasLeft(run) {
			stretches = append(stretches, run.Stretch)
		}
	}
	return stretches
}

// followCycle counts the replies in a row whose calls have told the agent nothing new.
func (r *Record) followCycle(list *calls, entry Call) {
	isRepeat := slices.ContainsFunc(list.Recent, entry.Repeats)
	switch {
	case !isRepeat:
		list.Cycle = Stretch{}
	case list.Cycle.Count == 0:
		list.Cycle = Stretch{Sign: Cycles, Trouble: entry.Label, Turn: r.Turns, Call: r.Calls - 1, Count: 1}
	case list.Recent[len(list.Recent)-1].Reply != entry.Reply:
		list.Cycle.Count++
		r.Eventful = r.Eventful || list.Cycle.Depth() > 0
	}
}

// followErrors counts the replies whose commands ended in an error, while such replies come thick.
func (r *Record) followErrors(list *calls, entry Call) {
	// They must come thicker to count across an edit.
	const window, acrossEdits = 16, 10
	replies := map[int]bool{}
	recent := Latest(list.Recent, window-1)
	for at, call := range recent {
		counts := call.Revision == entry.Revision || len(recent)-at < acrossEdits
		if call.Erred && call.Turn == entry.Turn && counts {
			replies[call.Reply] = true
		}
	}
	if len(replies) < 2 {
		list.Errors = Stretch{}
	}
	if !entry.Erred || replies[entry.Reply] {
		return
	}
	from, _ := Erring.limits()
	if list.Errors.Count == 0 && len(replies)+1 >= from {
		list.Errors = Stretch{Sign: Erring, Turn: r.Turns, Call: r.Calls, Count: len(replies)}
	}
	if list.Errors.Count > 0 {
		list.Errors.Trouble = entry.Label
		list.Errors.Count++
		r.Eventful = true
	}
}

func (r *Record) gettingNowhere() []Stretch {
	list := callsSection.Of(r)
	return slices.DeleteFunc([]Stretch{list.Cycle, list.Errors}, func(stretch Stretch) bool { return stretch.Turn != r.Turns })
}
