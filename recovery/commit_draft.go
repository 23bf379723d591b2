package recovery

import (
	"os"
	"path/filepath"
	"slices"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/snapshot"
)

// draftIndex is the copy of the index, in the scratch folder, in which a commit is built.
const draftIndex = "commit-index"

// mostAttempts bounds the tries of a git that dies on a file which then looks
// unchanged, as one that is emptied before each rewrite can.
const mostAttempts = 8

// stage builds the commit in the draft, and returns how that differs from HEAD.
// A file that changes so fast that git gives up on it is left out.
func (c *capture) stage(plan *commitPlan, draft git.Repo) ([]git.Difference, error) {
	var inHead []git.IndexEntry
	for path, entry := range plan.held {
		inHead = append(inHead, snapshot.Staged(entry).Entries(path)...)
	}
	if err := draft.SetIndex(sortedKeys(plan.held), inHead); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		err := draft.Stage(plan.present, plan.gone)
		if err == nil {
			return draft.Staged(c.Head.Commit)
		}
		changing := slices.DeleteFunc(c.changingAmong(plan.present), func(path string) bool { return slices.Contains(plan.keptStaged, path) })
		if len(changing) == 0 && (!git.DiedReading(err) || attempt >= mostAttempts) {
			return nil, err
		}
		for _, path := range changing {
			plan.skipped = append(plan.skipped, Skipped{Path: path, Reason: string(snapshot.Changing)})
		}
		plan.present = slices.DeleteFunc(plan.present, func(path string) bool { return slices.Contains(changing, path) })
		c.unlockDraft()
	}
}

// commitDraft runs git commit, which first reads the changed files again. If that
// kills it, it is told not to look at those that are being written.
func (c *capture) commitDraft(draft git.Repo, planned *history.Step, noVerify bool) error {
	refusal := draft.Commit(planned.Subject+"\n", planned.Snapshot, noVerify)
	for attempt := 1; attempt < mostAttempts && git.DiedReading(refusal); attempt++ {
		head, err := draft.Head()
		if err != nil || head != c.Head {
			return refusal
		}
		c.unlockDraft()
		changing, err := draft.Tracked(c.changingAmong(c.Dirty())...)
		if err != nil || (len(changing) > 0 && draft.Flag(changing, nil) != nil) {
			return refusal
		}
		refusal = draft.Commit(planned.Subject+"\n", planned.Snapshot, noVerify)
	}
	return refusal
}

// unlockDraft removes the lock that a git leaves when it dies.
func (c *capture) unlockDraft() { _ = os.Remove(filepath.Join(c.scratch, draftIndex+".lock")) }

// changingAmong returns those of some paths that have been written since the capture.
func (c *capture) changingAmong(paths []string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !c.hasBytes(path) && c.Odd[path] != snapshot.Changing })
	files, err := c.Hash(paths)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(paths, func(path string) bool { return c.hasBytes(path) && files[path].ID == c.held[path].ID })
}
