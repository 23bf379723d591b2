package history

import (
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const maxNamedCommits = 50

// findLostCommits names the commits that HEAD has left behind, if their work has left the
// files too. After an amend, a rebase or a soft reset it has not.
func (q *inquiry) findLostCommits(discard *Discard) error {
	from := q.step.From.Commit
	if from == "" || from == q.step.To.Commit || len(q.step.Files) == 0 {
		return nil
	}
	commits, changes, err := q.leftBehind(from)
	if len(commits) == 0 {
		return err
	}
	changes = slices.DeleteFunc(changes, func(change git.Difference) bool {
		_, changed := q.step.change(snapshot.Path(change.Path))
		return !changed
	})
	gone, err := q.goneFromFiles(changes)
	// Giving up a rebase leaves behind only copies of commits that the branch still has.
	isAbort := q.step.From.Branch == "" && q.step.Operation != nil && q.step.Operation.Before != ""
	isAmend := q.call.shell.Commits && !q.call.shell.Destroys
	if err != nil || (len(discard.Files) == 0 && (len(gone) == 0 || isAbort || isAmend)) {
		return err
	}
	discard.Files = append(discard.Files, gone...)
	discard.Commits = append(discard.Commits, commits...)
	return nil
}

// hasLostCommitsWithRepository is false for a clone beside the agent's own place that had nothing of its own.
func (q *inquiry) hasLostCommitsWithRepository() bool {
	if !q.step.DeletedRepository || q.host == nil {
		return q.step.DeletedRepository
	}
	unpushed, err := copyOf(q.step.Unlinked.Key).Repo().WithContext(q.ctx).Unpushed(1)
	return (err != nil || len(unpushed) > 0) && !q.isInOwnClone()
}

// findDroppedBranches names the commits of a deleted or moved branch, unless their work is
// in the files, as it is after a squash merge, or still on the branch, as after a rebase.
func (q *inquiry) findDroppedBranches(discard *Discard) error {
	for _, ref := range q.step.Refs {
		if strings.HasPrefix(ref.Name, git.RemotePrefix) {
			continue
		}
		commits, changes, err := q.leftBehind(ref.Before)
		if err != nil {
			return err
		}
		if len(commits) == 0 || q.wasRewritten(ref, commits) {
			continue
		}
		gone, err := q.goneFromBranch(ref, changes)
		if err != nil {
			return err
		}
		// A few of a merged branch's files may have been reworked since.
		if 2*len(gone) > len(changes) {
			discard.Commits = append(discard.Commits, without(commits, discard.Commits)...)
		}
	}
	return nil
}

// wasRewritten recognises a branch that was rebased or amended, or that another worktree may have moved meanwhile.
func (q *inquiry) wasRewritten(ref survey.RefChange, left []Commit) bool {
	if ref.After == "" {
		return false
	}
	if len(q.withoutCopies(ref, left)) < len(left) {
		return true
	}
	isElsewhere := ref.Name != git.BranchPrefix+q.step.To.Branch && slices.Contains(q.checkedOut(), ref.Name)
	return isElsewhere && !q.call.shell.Destroys
}

// withoutCopies leaves out the commits of which a moved ref has gained one with the same subject.
func (q *inquiry) withoutCopies(ref survey.RefChange, left []Commit) []Commit {
	if ref.After == "" {
		return left
	}
	gained, _ := q.repo.Between(ref.Before, ref.After, 4*maxNamedCommits) // without them, the files decide
	return slices.DeleteFunc(slices.Clone(left), func(commit Commit) bool {
		return slices.ContainsFunc(gained, func(other git.Commit) bool { return other.Subject == commit.Subject })
	})
}

// goneFromBranch is goneFromFiles, less what a moved ref has at its new commit.
func (q *inquiry) goneFromBranch(ref survey.RefChange, changes []git.Difference) ([]snapshot.Path, error) {
	gone, err := q.goneFromFiles(slices.Clone(changes))
	if err != nil || len(gone) == 0 || ref.After == "" {
		return gone, err
	}
	differences, err := q.repo.Differing(ref.Before, ref.After)
	if err != nil {
		return gone, q.repo.Err() // git fails if the commits are deleted already
	}
	now := map[string]string{}
	for _, difference := range differences {
		now[difference.Path] = difference.To.ID
	}
	isGone := setOf(gone)
	changes = slices.DeleteFunc(slices.Clone(changes), func(change git.Difference) bool {
		_, differs := now[change.Path]
		return !differs || !isGone[snapshot.Path(change.Path)]
	})
	return q.goneFrom(changes, func(path string) survey.Version {
		if now[path] == "" {
			return survey.Version{}
		}
		return survey.Version{File: snapshot.File{Entry: git.Entry{Mode: git.Regular, ID: now[path]}}}
	})
}

// findDroppedStashes names a stash that was dropped and not applied, and the step that made it.
func (q *inquiry) findDroppedStashes(discard *Discard) error {
	for _, id := range q.step.Unstashed {
		maker := q.makerOf(id)
		if maker == nil && !q.call.shell.Destroys {
			continue // all worktrees share the stash, so another may have taken it
		}
		objects, _ := q.objects()
		changes, _ := objects.BlobsOf(id, id+"^3") // the third parent, if there is one, has the untracked files
		if len(changes) == 0 && maker != nil {
			changes = maker.takenOut() // git has deleted it already
		}
		gone, err := q.goneFromFiles(changes)
		switch {
		case err != nil:
			return err
		case len(gone) == 0:
		case maker != nil && maker.By == ByAgent && len(discard.Files) == 0:
			discard.Files, discard.Undo = gone, maker.ID
			discard.Commits = append(discard.Commits, Commit{id, "a stash"})
		default:
			discard.Commits = append(discard.Commits, Commit{id, "a stash with " + DescribeNames(Strings(gone), 10)})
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

// takenOut lists the uncommitted work that a step took out of the files.
func (s *Step) takenOut() (changes []git.Difference) {
	for _, change := range s.Files {
		if !change.Before.Committed && !change.Incidental {
			changes = append(changes, git.Difference{Path: string(change.Path), From: git.Entry{ID: change.Before.Base}, To: change.Before.Entry})
		}
	}
	return changes
}

// leftBehind returns the commits from tip backwards that no ref leads to, and what they changed in all.
func (q *inquiry) leftBehind(tip string) (commits []Commit, sum []git.Difference, err error) {
	objects, _ := q.objects()
	found, err := objects.Unreachable(tip, maxNamedCommits)
	if err != nil || len(found) == 0 {
		return nil, nil, q.repo.Err() // git fails if they are deleted already
	}
	var ids []string
	for _, commit := range found {
		commits = append(commits, Commit{commit.ID, commit.Subject})
		ids = append(ids, commit.ID)
	}
	newestFirst, err := objects.BlobsOf(ids...)
	if err != nil {
		return nil, nil, q.repo.Err()
	}
	places := map[string]int{}
	for _, change := range newestFirst {
		if at, seen := places[change.Path]; seen {
			sum[at].From = change.From
		} else {
			places[change.Path] = len(sum)
			sum = append(sum, change)
		}
	}
	return commits, sum, nil
}

// goneFromFiles returns the paths at which most of what some changes added is not in the work tree.
func (q *inquiry) goneFromFiles(changes []git.Difference) (gone []snapshot.Path, err error) {
	present := q.presentIDs()
	changes = slices.DeleteFunc(changes, func(change git.Difference) bool { return change.To.ID == "" || present[change.To.ID] })
	return q.goneFrom(changes, q.tree.At)
}

func (q *inquiry) goneFrom(changes []git.Difference, at func(path string) survey.Version) (gone []snapshot.Path, err error) {
	changes = changes[:min(len(changes), maxCompared)]
	var ids []string
	for _, change := range changes {
		ids = append(ids, change.From.ID, change.To.ID, at(change.Path).ID)
	}
	if err := q.borrow(ids, maxComparedBytes); err != nil {
		return nil, err
	}
	for _, change := range changes {
		base, now := change.From.ID, at(change.Path)
		if !now.Exists() || now.ID == base || q.added(wordsOf, base, change.To.ID).shareIn(q.added(wordsOf, base, now.ID)) < halfKept {
			gone = append(gone, snapshot.Path(change.Path))
		}
	}
	return gone, nil
}

// strandsCommits reports whether the step discarded commits that only a move of HEAD leads back to, which undo leaves to the user.
func (s *Step) strandsCommits() bool {
	isLost := func(id string) bool {
		return slices.ContainsFunc(s.Discard.Commits, func(commit Commit) bool { return commit.ID == id })
	}
	isHeadOnRef := false
	for _, ref := range s.Refs {
		if ref.Name == git.BranchPrefix+s.To.Branch && isLost(ref.Before) {
			return true
		}
		isHeadOnRef = isHeadOnRef || ref.Before == s.From.Commit
	}
	return isLost(s.From.Commit) && !isHeadOnRef && !s.Unlinked.exist()
}
