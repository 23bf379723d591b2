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
			if green.Unproved {
				break // the command would go back to this run, which may not have passed
			}
			way = WayBack{Check: green.Name, Turn: green.Turn, Command: "coco restore --last-green"}
			if green.Name != greens[len(greens)-1].Name { // another check has passed since
				way.Command += " " + shell.Quote(green.Name)
			}
			return way, true
		}
	}
	return WayBack{}, false
}
