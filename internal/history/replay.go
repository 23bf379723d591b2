package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// replay makes steps of the edits that were noted, and returns the changes that they leave unexplained.
func (b *blame) replay(edits []*edit) (steps []*Step, rest []survey.Change) {
	// left leads, for each noted file, from its latest noted version to the one on the disk.
	left := map[snapshot.Path]survey.Change{}
	for _, e := range edits {
		b.blobs.added += e.Stored
		if step := b.stepOfEdit(e, left); !step.isEmpty() {
			steps = append(steps, step)
		}
	}
	for _, change := range b.found.Files {
		if noted, isNoted := left[change.Path]; isNoted {
			change.Before = noted.Before
			left[change.Path] = change
		} else {
			rest = append(rest, change)
		}
	}
	for _, change := range left {
		tooLargeToHold := change.After.Ignored && change.After.LeftOut != "" && change.After.Size == change.Before.Size
		if !change.Before.Same(change.After) && !tooLargeToHold {
			rest = append(rest, change)
		}
	}
	survey.Sort(rest)
	return steps, rest
}

// stepOfEdit is what changed up to one note. Before an edit tool's call that is someone else's doing.
func (b *blame) stepOfEdit(e *edit, left map[snapshot.Path]survey.Change) *Step {
	step := b.newStep(b.callBefore(e))
	step.Author, step.Time = cmp.Or(e.Author, step.Author), e.Time
	for _, noted := range e.Files {
		known, covered := b.found.Covers[string(noted.Path)]
		if !covered || noted.Written.Before(known.Time) {
			continue
		}
		known = cmp.Or(left[noted.Path], known)
		was := known.Before
		version := survey.Version{File: noted.File, Size: noted.Size, Base: was.Base, Staged: was.Staged, Ignored: was.Ignored || known.After.Ignored}
		version.Committed = version.Exists() && version.ID == version.Base
		switch {
		case e.By == "" && noted.Written.Equal(known.Time) && (was.InCommit != "" || was.LeftOut != ""):
			version.Committed = was.Committed // the same file, read for the first time
		case was.Same(version):
			version = was
		default:
			step.Files = append(step.Files, survey.Change{Path: noted.Path, Before: was, After: version})
		}
		known.Before = version
		left[noted.Path] = known
	}
	survey.Sort(step.Files)
	return step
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
