package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/history/survey"
)

// replay makes steps of the edits that were noted, and returns the changes that they leave unexplained.
func (b *blame) replay(edits []*edit) (steps []*Step, rest []survey.Change) {
	current := map[string]survey.Change{}
	for _, e := range edits {
		step := b.newStep(b.callBefore(e))
		if e.By != "" {
			step.Author = e.Author
		}
		step.Time = e.Time
		b.blobs.added += e.Stored
		for _, noted := range e.Files {
			path := string(noted.Path)
			known, covered := b.found.Covers[path]
			if !covered || noted.Written.Before(known.Time) {
				continue
			}
			if earlier, seen := current[path]; seen {
				known = earlier
			}
			version := survey.Version{File: noted.File, Size: noted.Size, Base: known.Before.Base, Staged: known.Before.Staged, Ignored: known.Before.Ignored || known.After.Ignored}
			version.Committed = version.Exists() && version.ID == version.Base
			switch {
			case e.By == "" && noted.Written.Equal(known.Time) && (known.Before.InCommit != "" || known.Before.LeftOut != ""):
				version.Committed = known.Before.Committed // the same file, read for the first time
			case known.Before.Same(version):
				version = known.Before
			default:
				step.Files = append(step.Files, survey.Change{Path: noted.Path, Before: known.Before, After: version})
			}
			known.Before = version
			current[path] = known
		}
		if !step.isEmpty() {
			sortChanges(step.Files)
			steps = append(steps, step)
		}
	}
	for _, change := range b.found.Files {
		if _, replayed := current[string(change.Path)]; !replayed {
			rest = append(rest, change)
		} else {
			change.Before = current[string(change.Path)].Before
			current[string(change.Path)] = change
		}
	}
	for _, change := range current {
		tooLargeToHold := change.After.Ignored && change.After.LeftOut != "" && change.After.Size == change.Before.Size
		if !change.Before.Same(change.After) && !tooLargeToHold {
			rest = append(rest, change)
		}
	}
	sortChanges(rest)
	return steps, rest
}

func sortChanges(changes []survey.Change) {
	slices.SortFunc(changes, func(a, b survey.Change) int { return cmp.Compare(a.Path, b.Path) })
}

// callBefore is the call that may have changed a file before an edit tool came to it.
func (b *blame) callBefore(e *edit) *call {
	if e.By != "" || len(e.Files) == 0 {
		return nil
	}
	return latest(slices.Concat(b.open, b.at.ending), func(c *call) bool {
		return (c.Ended || b.at.ends(c)) && c.Began.Add(-clockTick).Before(e.Files[0].Written) && c.Began.Before(e.Noted)
	})
}

// clockTick is how far a file's time may lag behind the clock.
const clockTick = 10 * time.Millisecond
