package session

import (
	"slices"
	"time"
)

// Neighbours returns the other live sessions in the work tree, last active first.
// One whose task this session has taken over is no neighbour: its client may
// have died without a word.
func (s Store) Neighbours(own *Record, now time.Time) []*Record {
	live, _ := s.live(now, own.ID) // without the list, nobody is known to be there
	return slices.DeleteFunc(live, func(other *Record) bool {
		return slices.Contains(*lineageSection.Of(own), other.ID) || slices.Contains(*lineageSection.Of(other), own.ID)
	})
}

// Owners says whose a file is, by its work-tree name.
type Owners map[string]*Record

// Owners maps the files that a neighbour has changed, and own has not, to that
// neighbour. Without a session of one's own there are none.
func (s Store) Owners(own *Record, now time.Time) Owners {
	owners := Owners{}
	if own == nil {
		return owners
	}
	for _, other := range slices.Backward(s.Neighbours(own, now)) {
		for _, name := range other.Ledger().EditedHere() {
			owners[name] = other
		}
	}
	for _, name := range own.Ledger().EditedHere() {
		delete(owners, name)
	}
	return owners
}

// Reason is why a file is left alone, to follow its name; "" if it is no neighbour's.
func (o Owners) Reason(name string) string {
	if owner := o[name]; owner != nil {
		return "holds work of session " + owner.Name()
	}
	return ""
}
