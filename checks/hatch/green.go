package hatch

import (
	"slices"

	"coco/internal/session"
	"coco/internal/shell"
)

// WayBack leads to the files on which a failing check last passed.
type WayBack struct {
	Check   string // the run that passed
	Turn    int    // in which it did
	Command string // the command that restores its files from the history
}

// WayBackToGreen finds one if a check is red now, it passed earlier in the
// session, and files have changed since.
func WayBackToGreen(record *session.Record) (way WayBack, found bool) {
	greens := slices.DeleteFunc(slices.Clone(record.Runs()), func(run session.Run) bool { return run.Failed })
	for _, red := range slices.Backward(session.RedChecks(record.Checks())) {
		for _, green := range slices.Backward(greens) {
			if !green.IsOf(red) && !shell.Includes(green.Name, red.Name) {
				continue
			}
			if green.Revision >= red.Revision {
				break // it passed on the very files that fail
			}
			if green.Unproved || green.Mark.Step == "" {
				break // it may not have passed, or the history did not see its files
			}
			way = WayBack{Check: green.Name, Turn: green.Turn, Command: "coco restore --last-green"}
			if usual, _ := session.LastGreen(session.RunsOf(record.Runs(), "")); usual.Call != green.Call {
				way.Command += " " + shell.Quote(green.Name)
			}
			return way, true
		}
	}
	return WayBack{}, false
}
