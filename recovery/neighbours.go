package recovery

import (
	"maps"
	"slices"

	"coco/internal/session"
)

// neighboursFiles says which files another live session has changed and this one has not, less those
// that the user includes. The person may have edited them too.
func (s Site) neighboursFiles(include Include) session.Owners {
	owners := session.NewStore(s.Workspace).Owners(s.Session, s.Now)
	maps.DeleteFunc(owners, func(path string, _ *session.Record) bool { return include.has(path) })
	return owners
}

// leftTo lists those of some paths that are left to their owners.
func leftTo(owners session.Owners, paths []string) []Skipped {
	var left []Skipped
	for _, path := range paths {
		if reason := owners.Reason(path); reason != "" {
			left = append(left, Skipped{Path: path, Reason: reason, Includable: true})
		}
	}
	return left
}

// leaveToNeighbours picks the files that a restore must not touch. It takes the
// side of the snapshot's session while that is live, whichever spoke last.
func (s Site) leaveToNeighbours(saved *Snapshot, paths []string, options RestoreOptions) []Skipped {
	if options.OnlyLost {
		return nil // it overwrites nothing, and the other session may be what deleted them
	}
	if maker, _ := session.NewStore(s.Workspace).Load(saved.Session); maker != nil && maker.IsLive(s.Now) {
		s.Session = maker
	}
	return leftTo(s.neighboursFiles(options.Include), slices.Compact(slices.Sorted(slices.Values(paths))))
}
