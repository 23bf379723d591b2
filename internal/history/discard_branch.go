package history

import (
	"slices"

	"coco/internal/git"
)

// tipsDroppedBy lists the commits that a call took the last branch away from.
func (h *History) tipsDroppedBy(c *call) []string {
	if len(c.Tips) == 0 {
		return nil
	}
	now, err := h.repo.BranchTips()
	if err != nil {
		return nil
	}
	return without(c.Tips, now)
}

// findDroppedBranches names the commits of a deleted branch, unless their work is
// in the files, as it is after a squash merge.
func (q *inquiry) findDroppedBranches(discard *Discard) error {
	for _, tip := range q.step.Unbranched {
		commits, changes, err := q.leftBehind(tip)
		if err != nil {
			return err
		}
		gone, err := q.goneFromFiles(changes)
		if err != nil {
			return err
		}
		// A few of a merged branch's files may have been reworked since.
		if 2*len(gone) <= len(changes) {
			continue
		}
		for _, commit := range commits {
			if !slices.Contains(discard.Commits, commit) {
				discard.Commits = append(discard.Commits, commit)
			}
		}
	}
	return nil
}

// leftBehind returns the commits from tip backwards that no ref leads to, and all that they changed.
func (q *inquiry) leftBehind(tip string) ([]Commit, []git.BlobChange, error) {
	found, err := q.repo.Unreachable(tip, maxNamedCommits)
	if err != nil || len(found) == 0 {
		return nil, nil, q.repo.Err() // git fails if they are deleted already
	}
	var commits []Commit
	var ids []string
	for _, commit := range found {
		commits = append(commits, Commit{commit.ID, commit.Subject})
		ids = append(ids, commit.ID)
	}
	changes, err := q.repo.BlobsOf(ids...)
	if err != nil {
		return nil, nil, q.repo.Err()
	}
	return commits, overall(changes), nil
}
