package history

import (
	"bytes"
	"cmp"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Discard is uncommitted work that a step destroyed, and that nothing but the history holds.
type Discard struct {
	// Files can be brought back by undoing the step named in Undo, and NotHeld cannot.
	Files   []snapshot.Path `json:"files,omitempty"`
	Undo    string          `json:"undo,omitempty"`
	NotHeld []snapshot.Path `json:"not_held,omitempty"`
	// Commits are those that it left unreachable, newest first.
	Commits []Commit `json:"commits,omitempty"`
}

// Commit names a commit or a stash.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Past so many files a step is a wipe whatever they held, and only ids are compared.
const maxCompared = 300

// Any edit to a file this small, such as a version number, replaces all of it.
const wordBytes = 12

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
}

// inquiry decides whether one step of an agent's discarded work. It looks at what
// happened to the files, and takes only hints from the command.
type inquiry struct {
	*History
	step *Step
	call *call
}

func (h *History) inquire(step *Step) error {
	q := &inquiry{History: h, step: step, call: step.call}
	if q.call == nil {
		q.call = &call{} // an edit tool's
	}
	lost, err := q.lostFiles()
	if err != nil {
		return err
	}
	discard := &Discard{}
	for _, file := range lost {
		if file.Before.LeftOut != "" {
			discard.NotHeld = append(discard.NotHeld, file.Path)
		} else {
			discard.Files = append(discard.Files, file.Path)
		}
	}
	if err := q.findLostCommits(discard); err != nil {
		return err
	}
	if len(discard.Files) > 0 {
		discard.Undo = step.ID
	} else if err := q.findDroppedStashes(discard); err != nil {
		return err
	}
	if err := q.findDroppedBranches(discard); err != nil {
		return err
	}
	slices.SortFunc(discard.Files, dotfilesLast)
	discard.Files = slices.Compact(discard.Files)
	if len(discard.Files)+len(discard.NotHeld)+len(discard.Commits) > 0 {
		step.Discard = discard
	}
	return nil
}

// dotfilesLast puts the work first, as a notice has room for only a few names.
func dotfilesLast(a, b snapshot.Path) int {
	if (a[0] == '.') == (b[0] == '.') {
		return cmp.Compare(a, b)
	} else if a[0] == '.' {
		return 1
	}
	return -1
}

func (q *inquiry) lostFiles() ([]suspect, error) {
	suspects, err := q.suspects()
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	suspects = q.dropMoved(suspects)
	origins := q.originsOf(suspects)
	isOwn := q.ownBusiness(suspects, origins)
	if !slices.ContainsFunc(suspects, func(file suspect) bool { return !isOwn(file) }) {
		return nil, nil
	}
	if suspects, err = q.dropCommitted(suspects); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(suspects, func(file suspect) bool { return !isOwn(file) }) {
		return nil, nil
	}
	// Beside a real loss, files that the agent wrote itself are named too.
	return slices.DeleteFunc(suspects, func(file suspect) bool { return isOwn(file) && (file.fate != deleted || !origins[file.Path].authored) }), nil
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
		if fate := q.fateOf(change); fate != edited && !q.wasAsCommitted(change, fate) {
			suspects = append(suspects, suspect{change, fate})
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
	return !q.call.shell.InPlace && q.covers(q.call, q.call.shell.Writes, change.Path)
}

func (q *inquiry) fateOf(change survey.Change) fate {
	before, after, command := change.Before, change.After, q.call.shell
	isFromGit := after.ID != "" && (after.ID == before.Base || after.ID == before.Staged)
	switch {
	case !after.Exists():
		return deleted
	case after.Size == 0 && before.Size > 0:
		return overwritten
	case q.step.call == nil, command.InPlace && q.covers(q.call, command.Writes, change.Path) && !command.Destroys:
		return edited
	case isFromGit, command.Destroys && q.isLike(after.ID, before.Base):
		return reverted
	case after.Committed && command.Commits && !command.Destroys:
		return edited
	case after.Committed || (command.Destroys && after.ID == after.Staged):
		if q.keeps(change, after.ID) < 0.5 {
			return reverted
		}
	case command.InPlace:
	case q.replaces(change) && q.isRewritten(change, before.Base), before.Size > wordBytes && q.isRewritten(change, ""):
		return overwritten
	}
	return edited
}

func (q *inquiry) isLike(a, b string) bool {
	one, isText := q.text(a)
	other, isTextToo := q.text(b)
	return a != "" && b != "" && isText && isTextToo && sameButForLineEnds(one, other)
}

// keeps is the share of a file's uncommitted words that another version has.
func (q *inquiry) keeps(change survey.Change, id string) float64 {
	_ = q.borrow([]string{id}, maxComparedBytes) // without it, nothing counts as kept
	before, isText := q.text(change.Before.ID)
	other, isTextToo := q.text(id)
	if !isText || !isTextToo {
		return 0
	}
	committed, _ := q.text(change.Before.Base)
	base := wordsOf(committed)
	return wordsOf(before).minus(base).shareIn(wordsOf(other).minus(base))
}

// wasAsCommitted recognises a file that differed from HEAD only by its line
// endings, or by the spacing that a formatter has now put back.
func (q *inquiry) wasAsCommitted(change survey.Change, fate fate) bool {
	if change.Before.ID == "" || change.Before.Base == "" {
		return false
	}
	before, isText := q.text(change.Before.ID)
	base, isTextToo := q.text(change.Before.Base)
	isFormatted := fate == reverted && !q.call.shell.Destroys && bytes.Equal(squeeze(before), squeeze(base))
	return isText && isTextToo && (sameButForLineEnds(before, base) || isFormatted)
}

// unstagedVersions finds what was staged, differed from the file, and has left the index.
func (q *inquiry) unstagedVersions() (suspects []suspect) {
	for _, change := range q.step.Staging {
		staged, now := change.Before.Stages[0], q.tree.At(string(change.Path))
		work, changed := q.step.change(change.Path)
		if !changed {
			work = survey.Change{Before: now, After: now}
		}
		// Staging the file as it is now replaces what was staged, as it is meant to.
		isRestaged := change.After.Stages[0].ID == work.Before.ID && work.Before.Exists()
		isCommitted := q.call.shell.Commits && q.step.From != q.step.To
		if !change.WasStaged || staged.ID == "" || staged.ID == work.Before.ID || isRestaged || isCommitted || staged.ID == change.After.Stages[0].ID {
			continue
		}
		version := survey.Version{File: snapshot.File{Entry: staged}, Base: work.Before.Base}
		if lost := (survey.Change{Path: change.Path, Before: version, After: now}); len(suspects) < maxCompared && q.isInNoFile(lost, work) {
			suspects = append(suspects, suspect{lost, unstaged})
		}
	}
	return suspects
}

func (q *inquiry) isInNoFile(staged, work survey.Change) bool {
	_ = q.borrow([]string{staged.Before.Base}, maxComparedBytes) // without it, all of the file counts as new
	return !work.Before.Exists() || q.keeps(staged, work.Before.ID) < 0.5
}
