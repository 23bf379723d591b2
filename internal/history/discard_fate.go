package history

import (
	"bytes"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// fate is what a step did to a file's uncommitted content.
type fate int

const (
	edited fate = iota
	deleted
	reverted    // to a version that git had
	overwritten // with something else altogether
	unstaged    // it was only in the index
)

// suspect is a version of a file that a step may have discarded.
type suspect struct {
	survey.Change
	fate fate
	origin
	// tidied is set if the agent may remove it without a word.
	tidied bool
}

func (q *inquiry) suspects() ([]suspect, error) {
	var changes []survey.Change
	var bases []string
	for _, change := range q.step.Files {
		isWork := change.Before.Exists() && !change.Before.Committed && (change.Before.Size > 0 || change.Before.Base != "" || change.Before.IsFolder())
		if !isWork || change.Before.SameBytes(change.After) || isNobodysWork(change) || workspace.IsBookkeeping(string(change.Path)) {
			continue
		}
		changes = append(changes, change)
		if len(bases) < maxCompared && q.needsBase(change) {
			bases = append(bases, change.Before.Base)
		}
	}
	if err := q.borrow(bases, maxComparedBytes); err != nil {
		return nil, err
	}
	var suspects []suspect
	for _, change := range changes {
		if err := q.repo.Err(); err != nil {
			return nil, err
		}
		file := suspect{Change: change, fate: q.fateOf(change)}
		if file.fate != edited && !q.wasAsCommitted(file) {
			suspects = append(suspects, file)
		}
	}
	return append(suspects, q.unstagedVersions()...), nil
}

// needsBase keeps git out of the usual edit, for which the committed version does not matter.
func (q *inquiry) needsBase(change survey.Change) bool {
	if !change.After.Exists() || change.After.Committed || q.call.shell.Destroys {
		return true
	}
	if !q.replaces(change) {
		return false
	}
	before, _ := q.text(change.Before.ID)
	after, _ := q.text(change.After.ID)
	return !bytes.HasPrefix(after, before)
}

// replaces reports whether the command plainly writes a file without reading it, as a redirect does.
func (q *inquiry) replaces(change survey.Change) bool {
	return !q.call.shell.InPlace && q.writes(q.call, change.Path)
}

func (q *inquiry) fateOf(change survey.Change) fate {
	switch {
	case !change.After.Exists():
		return deleted
	case change.After.Size == 0 && change.Before.Size > 0:
		return overwritten
	case q.step.call == nil, q.isReworked(change): // an edit tool has no call
		return edited
	case q.isReverted(change):
		return reverted
	case q.isOverwritten(change):
		return overwritten
	default:
		return edited
	}
}

// isReworked recognises what is an edit whatever comes of it: a formatter's or a
// package manager's, and a test's or a build's of its own results.
func (q *inquiry) isReworked(change survey.Change) bool {
	command := q.call.shell
	isResult := command.Check != "" && session.IsByProduct(string(change.Path))
	return (isResult || command.IsUpkeep()) && !command.Destroys && !q.writes(q.call, change.Path)
}

func (q *inquiry) isReverted(change survey.Change) bool {
	before, after, command := change.Before, change.After, q.call.shell
	switch {
	case command.InPlace && !command.Destroys && q.writes(q.call, change.Path):
		return false
	case after.ID != "" && (after.ID == before.Base || after.ID == before.Staged):
		return true
	case !command.Destroys:
		return after.Committed && !command.Commits && q.keepsWords(before, after.ID) < halfKept
	case q.areAlike(snapshot.WithLF, after.ID, before.Base):
		return true
	}
	// The line may have gone on to edit what git put back.
	isByGit := before.Base != "" && len(command.Removes) == 0 && !q.replaces(change)
	return (isByGit || after.Committed || after.ID == after.Staged) && q.keepsWords(before, after.ID) < halfKept
}

func (q *inquiry) isOverwritten(change survey.Change) bool {
	// Any edit to a file this small, such as a version number, replaces all of it.
	const wordBytes = 12
	switch {
	case change.After.Committed, q.call.shell.InPlace && !isGutted(change):
		return false
	case q.replaces(change) && change.Before.Ignored:
		// Settings that are put back to their example keep their words, and lose their values.
		return q.keeps(linesOf, change.Before, change.After.ID) < halfKept
	case q.replaces(change) && q.isRewritten(change, change.Before.Base):
		return true
	default:
		return change.Before.Size > wordBytes && q.isRewritten(change, "")
	}
}

// keepsWords first fetches the blobs from git. Without them, little counts as kept.
func (q *inquiry) keepsWords(version survey.Version, other string) float64 {
	_ = q.borrow([]string{version.Base, other}, maxComparedBytes)
	return q.keeps(wordsOf, version, other)
}

// wasAsCommitted recognises a file that differed from HEAD only by its line
// endings, or by the spacing that a formatter has now put back.
func (q *inquiry) wasAsCommitted(file suspect) bool {
	normalize := snapshot.WithLF
	if file.fate == reverted && !q.call.shell.Destroys {
		normalize = squeeze
	}
	return q.areAlike(normalize, file.Before.ID, file.Before.Base)
}

// unstagedVersions finds what was staged, differed from the file, and has left the index.
func (q *inquiry) unstagedVersions() (suspects []suspect) {
	if q.call.shell.Commits && q.step.From != q.step.To {
		return nil
	}
	for _, change := range q.step.Staging {
		staged, now := change.Before.Stages[0], q.tree.At(string(change.Path))
		onDisk := now
		if work, changed := q.step.change(change.Path); changed {
			onDisk = work.Before
		}
		// Staging the file as it is now replaces what was staged, as it is meant to.
		isRestaged := onDisk.Exists() && change.After.Stages[0].ID == onDisk.ID
		if !change.WasStaged || isRestaged || slices.Contains([]string{"", onDisk.ID, change.After.Stages[0].ID}, staged.ID) {
			continue
		}
		version := survey.Version{File: snapshot.File{Entry: staged}, Base: onDisk.Base}
		if len(suspects) < maxCompared && (!onDisk.Exists() || q.keepsWords(version, onDisk.ID) < halfKept) {
			suspects = append(suspects, suspect{Change: survey.Change{Path: change.Path, Before: version, After: now}, fate: unstaged})
		}
	}
	return suspects
}
