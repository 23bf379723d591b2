package history

import (
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
)

const (
	// mostKept is the share of a text that must turn up elsewhere for it to have been moved.
	mostKept = 0.8
	// Only so many commits, and so many versions of a file in them, are searched for lost work.
	maxSearchedCommits, maxSearchedVersions = 100, 4
	maxNamedCommits                         = 50
)

// dropMoved leaves out what is still in the work tree or the index, under any name.
func (q *inquiry) dropMoved(suspects []suspect) []suspect {
	present := map[string]bool{}
	for _, version := range q.tree.All() {
		present[version.ID] = true
	}
	for _, change := range q.step.Staging {
		present[change.After.Stages[0].ID] = true
	}
	gained := q.gainedWords()
	return slices.DeleteFunc(suspects, func(file suspect) bool {
		switch {
		case file.Before.ID != "" && (present[file.Before.ID] || file.After.Staged == file.Before.ID):
			return true
		case file.fate == deleted && q.covers(q.call, q.call.shell.Moves, file.Path) && !q.call.shell.Destroys:
			return true // perhaps out of the work tree
		case len(gained) == 0 || len(suspects) > maxCompared || file.Before.LeftOut != "":
			return false
		}
		content, isText := q.text(file.Before.ID)
		words := wordsOf(content)
		return isText && len(words) > 0 && words.shareIn(gained) >= mostKept
	})
}

// gainedWords are those that the step added to files, other than by taking them from git.
func (q *inquiry) gainedWords() bag {
	gained := bag{}
	for _, change := range q.step.Files[:min(len(q.step.Files), maxCompared)] {
		if change.After.Committed && !q.call.shell.Commits {
			continue
		}
		before, _ := q.text(change.Before.ID)
		if after, isText := q.text(change.After.ID); isText {
			gained.add(wordsOf(after).minus(wordsOf(before)))
		}
	}
	return gained
}

// dropCommitted leaves out what a commit on any branch, or a stash, holds.
func (q *inquiry) dropCommitted(suspects []suspect) ([]suspect, error) {
	if q.abandoned {
		return suspects, nil
	}
	recent, err := q.repo.RecentBlobs(q.tree.Stashes, maxSearchedCommits)
	if err != nil && !git.ExitedWith(err, 128) { // as it does for a broken ref, which holds nothing
		return nil, err
	}
	held := map[string]bool{}
	versions := map[snapshot.Path][]string{}
	for _, change := range recent {
		held[change.From], held[change.To] = true, true
		path := snapshot.Path(change.Path)
		if change.To != "" && len(versions[path]) < maxSearchedVersions && !slices.Contains(versions[path], change.To) {
			versions[path] = append(versions[path], change.To)
		}
	}
	suspects = slices.DeleteFunc(suspects, func(file suspect) bool { return file.Before.ID != "" && held[file.Before.ID] })
	if len(suspects) > maxCompared {
		return suspects, nil
	}
	// The id is another if git converted the file, or if the command edited it first.
	var ids []string
	for _, file := range suspects {
		ids = append(ids, versions[file.Path]...)
	}
	if err := q.borrow(ids, maxComparedBytes); err != nil {
		return nil, err
	}
	isSaving := len(q.step.Stashed) > 0 || q.call.shell.Commits
	return slices.DeleteFunc(suspects, func(file suspect) bool {
		return slices.ContainsFunc(versions[file.Path], func(id string) bool {
			isNew := isSaving && id == versions[file.Path][0] && id != file.Before.Base
			return id != file.Before.Base && (q.holdsAll(id, file) || (isNew && !q.isComparable(file, id)) || (isNew && q.keeps(file.Change, id) >= mostKept))
		})
	}), nil
}

func (q *inquiry) isComparable(file suspect, id string) bool {
	_, isText := q.text(file.Before.ID)
	_, isTextToo := q.text(id)
	return isText && isTextToo && file.Before.LeftOut == ""
}

// holdsAll reports whether a blob has every uncommitted line of a file.
func (q *inquiry) holdsAll(id string, file suspect) bool {
	if !q.isComparable(file, id) {
		return false
	}
	before, _ := q.text(file.Before.ID)
	other, _ := q.text(id)
	committed, _ := q.text(file.Before.Base)
	added := linesOf(before).minus(linesOf(committed))
	return sameButForLineEnds(before, other) || (len(added) > 0 && added.shareIn(linesOf(other).minus(linesOf(committed))) == 1)
}

// findLostCommits names the commits that HEAD has left behind, if their work has left the
// files too. After an amend, a rebase or a soft reset it has not.
func (q *inquiry) findLostCommits(discard *Discard) error {
	from := q.step.From.Commit
	if from == "" || from == q.step.To.Commit || len(q.step.Files) == 0 || q.abandoned {
		return nil
	}
	commits, changes, err := q.leftBehind(from)
	if len(commits) == 0 {
		return err
	}
	changes = slices.DeleteFunc(changes, func(change git.BlobChange) bool {
		_, changed := q.step.change(snapshot.Path(change.Path))
		return !changed
	})
	gone, err := q.goneFromFiles(changes)
	// Giving up a rebase leaves behind only copies of commits that the branch still has.
	isAbort := q.step.From.Branch == "" && q.state.Marks.Operation != ""
	isAmend := q.call.shell.Commits && !q.call.shell.Destroys
	if err != nil || (len(discard.Files) == 0 && (len(gone) == 0 || isAbort || isAmend)) {
		return err
	}
	discard.Files = append(discard.Files, gone...)
	discard.Commits = append(discard.Commits, commits...)
	// `git gc` will delete them in the end.
	var before []string
	for _, change := range q.step.Files[:min(len(q.step.Files), q.settings.MaxFiles)] {
		before = append(before, change.Before.ID)
	}
	return q.borrow(before, q.settings.MaxFileBytes)
}

// overall sums up changes, given newest first, into one for each path.
func overall(changes []git.BlobChange) (sum []git.BlobChange) {
	places := map[string]int{}
	for _, change := range changes {
		if at, seen := places[change.Path]; seen {
			sum[at].From = change.From
		} else {
			places[change.Path] = len(sum)
			sum = append(sum, change)
		}
	}
	return sum
}

// goneFromFiles returns the paths at which most of what some changes added is not in the work tree.
func (q *inquiry) goneFromFiles(changes []git.BlobChange) (gone []snapshot.Path, err error) {
	present := map[string]bool{}
	for _, version := range q.tree.All() {
		present[version.ID] = true
	}
	changes = slices.DeleteFunc(changes, func(change git.BlobChange) bool { return change.To == "" || present[change.To] })
	changes = changes[:min(len(changes), maxCompared)]
	var ids []string
	for _, change := range changes {
		ids = append(ids, change.From, change.To, q.tree.At(change.Path).ID)
	}
	if err := q.borrow(ids, maxComparedBytes); err != nil {
		return nil, err
	}
	for _, change := range changes {
		now := q.tree.At(change.Path)
		from, _ := q.text(change.From)
		to, isText := q.text(change.To)
		content, _ := q.text(now.ID)
		old := wordsOf(from)
		if !now.Exists() || now.ID == change.From || (isText && wordsOf(to).minus(old).shareIn(wordsOf(content).minus(old)) < 0.5) {
			gone = append(gone, snapshot.Path(change.Path))
		}
	}
	return gone, nil
}

// findDroppedStashes names a stash that was dropped and not applied, and the step that made it.
func (q *inquiry) findDroppedStashes(discard *Discard) error {
	for _, id := range q.step.Unstashed {
		maker := q.makerOf(id)
		if maker == nil && !q.call.shell.Destroys {
			continue // all worktrees share the stash, so another may have taken it
		}
		changes, err := q.repo.BlobsOf(id)
		untracked, _ := q.repo.BlobsOf(id + "^3") // most stashes have no such parent
		changes = append(changes, untracked...)
		if (err != nil || len(changes) == 0) && maker != nil {
			changes = maker.blobChanges() // git has deleted it already
		}
		gone, err := q.goneFromFiles(changes)
		if err != nil {
			return err
		}
		if len(gone) == 0 {
			continue
		}
		discard.Commits = append(discard.Commits, Commit{id, "a stash with " + describePaths(Strings(gone))})
		if maker != nil && discard.Undo == "" {
			discard.Files, discard.Undo = gone, maker.ID
			discard.Commits[len(discard.Commits)-1].Subject = "a stash"
		}
	}
	return nil
}

func (q *inquiry) makerOf(stash string) *Step {
	for step, err := range q.newestFirst(q.state.Last - maxTraced) {
		if err == nil && slices.Contains(step.Stashed, stash) {
			return step
		}
	}
	return nil
}

// blobChanges lists the uncommitted work that a step took out of the files.
func (s *Step) blobChanges() (changes []git.BlobChange) {
	for _, change := range s.Files {
		if !change.Before.Committed && !isNobodysWork(change) {
			changes = append(changes, git.BlobChange{Path: string(change.Path), From: change.Before.Base, To: change.Before.ID})
		}
	}
	return changes
}
