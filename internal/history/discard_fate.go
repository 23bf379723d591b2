package history

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/secret"
	"coco/internal/snapshot"
	"coco/internal/text"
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
		if !q.isWork(change) && !q.isTemporaryBackup(change) {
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

// isWork reports whether a change replaced something that a person might have made, and that git does not have.
func (q *inquiry) isWork(change survey.Change) bool {
	before, name := change.Before, string(change.Path)
	switch {
	case !before.Exists(), before.Committed, before.SameBytes(change.After):
		return false
	case before.Size == 0 && before.Base == "" && !before.IsFolder():
		return false
	case change.Incidental, workspace.IsBookkeeping(name), survey.IsDispensable(before.LeftOut):
		return false
	case change.Doubt != "" && !q.isWorthTellingInDoubt(change):
		return false
	case text.PathWithin(filepath.Join(q.names.root(), ".git", "objects"), q.pathOf(change.Path)):
		return true
	case IsOutside(name):
		// Of a repository that was held as plain files, one file stands for git's folder.
		isGits := strings.Contains(name, "/.git/") && !strings.HasSuffix(name, "/.git/HEAD")
		// An agent may prune its own memory, but not sweep away the folder that has it.
		isSweptNote := change.IsDeletion() && !kind.IsTemporary(q.pathOf(change.Path)) && !q.call.picksOut(change.Path)
		return !isGits && !kind.IsLitter(name) && (!isPassing(name) || isSweptNote)
	case before.Base == "" && kind.IsDatabase(name):
		return !kind.IsForTests(name)
	case before.Ignored:
		return !kind.IsBuilt(name) && (q.last == nil || q.last.ClosedAbove(name) != survey.Rebuildable)
	default:
		return true
	}
}

// isWorthTellingInDoubt is true where it is more likely an agent than the person that destroyed a file.
func (q *inquiry) isWorthTellingInDoubt(change survey.Change) bool {
	switch change.Doubt {
	case doubtUpkeep, doubtUnnamed, doubtRestless, doubtUnseen:
		return false
	case doubtUnfinished:
		return q.call.isKnownToDestroy()
	case doubtBackground:
		return !q.call.isUpkeep() && isGoneOrReverted(change)
	default:
		return true
	}
}

// needsBase keeps git out of the usual edit, for which the committed version does not matter.
func (q *inquiry) needsBase(change survey.Change) bool {
	if !change.After.Exists() || change.After.Committed || q.call.shell.Destroys || q.isMuchEdited(change) {
		return true
	}
	if !q.replaces(change) {
		return false
	}
	before, _ := q.text(change.Before.ID)
	after, _ := q.text(change.After.ID)
	return !bytes.HasPrefix(after, before)
}

// isMuchEdited recognises an edit tool's change that may have replaced a file's work.
func (q *inquiry) isMuchEdited(change survey.Change) bool {
	return q.step.call == nil && q.lostMuch(change.Before.ID, change.After.ID)
}

// isSubstantial reports whether a version has more uncommitted lines than an ordinary edit takes back.
func (q *inquiry) isSubstantial(version survey.Version) bool {
	return q.added(linesOf, version.Base, version.ID).size() > maxRetractedLines
}

// replaces reports whether the command plainly writes a file without reading it, as a redirect does.
func (q *inquiry) replaces(change survey.Change) bool {
	return !q.call.shell.InPlace && q.writes(change.Path)
}

func (q *inquiry) fateOf(change survey.Change) fate {
	switch {
	case kind.IsDatabase(string(change.Path)) && (change.After.Exists() || q.isCheckpointed(change)):
		return q.fateOfDatabase(change)
	case !change.After.Exists():
		return deleted
	case change.After.Size == 0 && change.Before.Size > 0:
		return overwritten
	case q.isMuchEdited(change) && q.isReplacedByEdit(change):
		return overwritten
	case q.step.call == nil, q.isReworked(change): // an edit tool has no call
		return edited
	case q.isKeyReplaced(change):
		return overwritten
	case change.Glanced && !isGutted(change):
		return edited // most likely it is the program's output
	case q.isReverted(change):
		return reverted
	case q.isOverwritten(change):
		return overwritten
	default:
		return edited
	}
}

// isKeyReplaced needs no measure of likeness: a private key is either all there or of no use.
func (q *inquiry) isKeyReplaced(change survey.Change) bool {
	if !secret.IsPrivateKey(q.startOf(change.Before.ID)) {
		return false
	}
	before, _ := q.text(change.Before.ID)
	after, _ := q.text(change.After.ID)
	return !bytes.Contains(squeeze(after), squeeze(before))
}

func (q *inquiry) isReplacedByEdit(change survey.Change) bool {
	if !q.areText(change.Before.ID, change.After.ID) {
		return q.areText(change.Before.ID) || isGutted(change)
	}
	return q.isSubstantial(change.Before) && q.isRewritten(change, change.Before.Base)
}

// isReworked recognises what is an edit whatever comes of it: a formatter's or a
// package manager's, and a test's or a build's of its own results.
func (q *inquiry) isReworked(change survey.Change) bool {
	command := q.call.shell
	isRedirected := q.writes(change.Path) && q.call.mentions(change.Path)
	isResult := command.Check != "" && kind.IsResult(string(change.Path))
	return (isResult || command.Formats || command.Installs) && !command.Destroys && !isRedirected
}

func (q *inquiry) isReverted(change survey.Change) bool {
	before, after, command := change.Before, change.After, q.call.shell
	switch {
	case command.InPlace && !command.Destroys && q.writes(change.Path):
		return after.ID == before.Base && q.isSubstantial(before)
	case after.ID != "" && (after.ID == before.Base || after.ID == before.Staged):
		return true
	case !command.Destroys:
		return after.Committed && !command.Commits && q.keepsWords(before, after.ID) < halfKept
	case q.areAlike(snapshot.WithLF, after.ID, before.Base):
		return true
	}
	// The line may have gone on to edit what git put back.
	isByGit := before.Base != "" && (command.RunsGit || !q.call.removes()) && !q.replaces(change)
	return (isByGit || after.Committed || after.ID == after.Staged) && q.keepsWords(before, after.ID) < halfKept
}

func (q *inquiry) isOverwritten(change survey.Change) bool {
	// Any edit to a file this small, such as a version number, replaces all of it.
	const wordBytes = 12
	switch {
	case change.After.Committed, q.call.shell.InPlace && !isGutted(change):
		return false
	case q.replaces(change) && !q.areText(change.Before.ID, change.After.ID):
		return isGutted(change) || !bytes.HasPrefix(q.startOf(change.After.ID), q.startOf(change.Before.ID))
	case q.replaces(change) && change.Before.Ignored:
		// Settings that are put back to their example keep their words, and lose their values.
		kept := q.keeps(linesOf, change.Before, change.After.ID)
		return kept < halfKept || (kept < 1 && secret.InName(string(change.Path)) && q.isExample(change.After.ID))
	case q.replaces(change) && q.call.mentions(change.Path) && q.isRewritten(change, change.Before.Base):
		return true
	case change.Before.Size <= wordBytes:
		return false
	default:
		return q.isRewritten(change, "") || (q.replaces(change) && q.isRewritten(change, change.Before.Base))
	}
}

// isExample reports whether a file that git does not ignore has some content.
func (q *inquiry) isExample(id string) bool {
	for _, version := range q.tree.All() {
		if version.ID == id && !version.Ignored {
			return true
		}
	}
	return false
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
	if q.step.Unlinked.exist() || (q.call.shell.Commits && q.step.From != q.step.To) {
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
