package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// clockTick is how far a file's time may lag behind the clock.
const clockTick = 10 * time.Millisecond

// replayer makes steps of the edits that were noted since the last look.
type replayer struct {
	*looking
	// left leads, for each noted file that looks watch, from its latest noted version to the one on the disk.
	left map[snapshot.Path]survey.Change
	// awaited has, for each of the others, the note from before an edit whose end has not come yet.
	awaited map[snapshot.Path]awaitedFile
}

type awaitedFile struct {
	notedFile
	note *edit
}

// replay returns the steps, and leaves in the look the changes that they do not explain.
func (l *looking) replay() (steps []*Step) {
	r := replayer{l, map[snapshot.Path]survey.Change{}, map[snapshot.Path]awaitedFile{}}
	for _, e := range l.edits {
		l.blobs.Added += e.Stored
		if step := r.stepOf(e); !step.isEmpty() {
			steps = append(steps, step)
		}
	}
	var rest []survey.Change
	for _, change := range l.found.Files {
		if noted, isNoted := r.left[change.Path]; isNoted {
			change.Before = noted.Before
			r.left[change.Path] = change
		} else {
			rest = append(rest, change)
		}
	}
	for _, change := range r.left {
		isOnlyUnread := change.After.LeftOut != "" && change.After.Size == change.Before.Size
		if !change.Before.Same(change.After) && !isOnlyUnread {
			rest = append(rest, change)
		}
	}
	survey.Sort(rest)
	l.found.Files = rest
	for _, file := range r.awaited {
		if l.archive.Clock().Sub(file.note.Noted) < abandonedAfter {
			l.edits = slices.DeleteFunc(l.edits, func(e *edit) bool { return e == file.note }) // it stays for a later look
		}
	}
	return steps
}

// stepOf is what changed up to one note. Before an edit tool's call that is someone else's doing.
func (r replayer) stepOf(e *edit) *Step {
	step := r.newStep(r.callBefore(e))
	step.Time, step.Order = e.Time, e.Noted.UnixNano()
	if e.By != "" {
		step.Author, step.Group = e.Author, e.Key
	}
	for _, noted := range e.Files {
		changeOf := r.unwatchedChange
		if _, isWatched := r.found.Covers[string(noted.Path)]; isWatched && r.last != nil {
			changeOf = r.watchedChange
		}
		change, isChanged := changeOf(e, noted)
		if isChanged {
			change.Incidental = isIncidental(change, step)
			step.Files = append(step.Files, change)
		}
		if isChanged && change.IsCreation() {
			r.takeNewFolders(step, change.Path)
		}
	}
	survey.Sort(step.Files)
	return step
}

func (r replayer) watchedChange(e *edit, noted notedFile) (change survey.Change, isChanged bool) {
	known := r.found.Covers[string(noted.Path)]
	if noted.Written.Before(known.Time) {
		return change, false
	}
	known = cmp.Or(r.left[noted.Path], known)
	was, version := known.Before, inGitAs(noted.version(), known.Before)
	version.Ignored = was.Ignored || known.After.Ignored
	wasUnread := was.InCommit != "" || was.LeftOut != ""
	switch {
	case e.By == "" && wasUnread && noted.Written.Equal(known.Time):
		version.Committed = was.Committed // the same file, read for the first time
	case was.Same(version):
		version = was
	default:
		change, isChanged = survey.Change{Path: noted.Path, Before: was, After: version}, true
	}
	known.Before = version
	r.left[noted.Path] = known
	return change, isChanged
}

// unwatchedChange has only the two notes of one edit to go by.
func (r replayer) unwatchedChange(e *edit, noted notedFile) (change survey.Change, isChanged bool) {
	if e.By == "" {
		r.awaited[noted.Path] = awaitedFile{noted, e}
		return change, false
	}
	before, isNoted := r.awaited[noted.Path]
	delete(r.awaited, noted.Path)
	now := r.found.Tree.At(string(noted.Path))
	change = survey.Change{Path: noted.Path, Before: inGitAs(before.version(), now), After: inGitAs(noted.version(), now)}
	return change, isNoted && !change.Before.Same(change.After)
}

// inGitAs gives a version that was read apart from a look the standing in git of another of the same path.
func inGitAs(version, other survey.Version) survey.Version {
	version.Base, version.Staged, version.Ignored = other.Base, other.Staged, other.Ignored
	version.Committed = version.ID != "" && version.ID == version.Base
	return version
}

// takeNewFolders gives a step the folders that were made for one of its files.
func (r replayer) takeNewFolders(step *Step, file snapshot.Path) {
	r.found.Folders = slices.DeleteFunc(r.found.Folders, func(folder survey.FolderChange) bool {
		isMadeForIt := folder.Before == 0 && isBelowName(string(folder.Path), string(file))
		if isMadeForIt {
			step.Folders = append(step.Folders, folder)
		}
		return isMadeForIt
	})
}

// callBefore is the call that may have changed a file before an edit tool came to it.
func (r replayer) callBefore(e *edit) *call {
	if e.By != "" || len(e.Files) == 0 {
		return nil
	}
	for _, c := range slices.Backward(slices.Concat(r.open, r.at.ending)) {
		wasUnderWay := c.Began.Add(-clockTick).Before(e.Files[0].Written) && c.Began.Before(e.Noted)
		if wasUnderWay && (c.Ended || r.at.ends(c)) {
			return c
		}
	}
	return nil
}
