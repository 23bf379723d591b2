package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const (
	// Only so many commits, and so many versions of a file in them, are searched for lost work.
	maxSearchedCommits, maxSearchedVersions = 100, 4
	// A move may take so many calls: some that write the new files, and one that removes the old.
	maxStepsOfMove = 20
)

// presentIDs holds the bytes of every file in the work tree, and in the one whose command reached into it.
func (q *inquiry) presentIDs() map[string]bool {
	present := map[string]bool{}
	for h := q.History; h != nil; h = h.host {
		if h.tree == nil {
			continue
		}
		for _, version := range h.tree.All() {
			present[version.ID] = true
		}
	}
	return present
}

// dropMoved leaves out what is still in the work tree or the index, under any name.
func (q *inquiry) dropMoved(suspects []suspect) []suspect {
	present := q.presentIDs()
	for _, change := range q.step.Staging {
		present[change.After.Stages[0].ID] = true
	}
	// Within one command a text may be recast on its way. Over several, only its lines show that it is the same.
	words := sync.OnceValue(func() bag { return q.gained(wordsOf, q.step.Files) })
	lines := sync.OnceValue(func() bag { return q.gained(linesOf, q.changesOfTurn()) })
	copies := sync.OnceValue(q.copiesOfTurn)
	return slices.DeleteFunc(suspects, func(file suspect) bool {
		switch {
		case file.Before.ID != "" && (present[file.Before.ID] || file.After.Staged == file.Before.ID):
			return true
		case file.fate != unstaged && q.isMovedAway(file.Change):
			return true
		case file.fate != unstaged && slices.ContainsFunc(copies(), func(made madeCopy) bool { return q.isCopiedTo(made, file.Change) }):
			return true
		default:
			return len(suspects) <= maxCompared && (q.isIn(words(), wordsOf, file.Before) || q.isIn(lines(), linesOf, file.Before))
		}
	})
}

// isMovedAway reports whether a file lives on where the call moved or packed it, which may be out of the place.
func (q *inquiry) isMovedAway(change survey.Change) bool {
	if slices.ContainsFunc(q.step.Moves, func(move survey.Move) bool { return isBelowName(string(move.From), string(change.Path)) }) {
		return true
	}
	path := q.pathOf(change.Path)
	return slices.ContainsFunc(q.call.targetsOver(path), func(t target) bool {
		switch {
		case t.Use != shell.Moved:
			return false
		case t.To == "" || t.Sweeps || (strings.Contains(string(t.To), "*") && !t.Packed):
			return !q.call.shell.Destroys // the line does not say where
		case t.Packed:
			return isThere(string(t.To))
		default:
			return q.isAt(change.Before, string(t.To)+path[len(t.Path):])
		}
	})
}

// isThere takes a path in which a star may stand for a date or the like.
func isThere(pattern string) bool {
	matches, _ := filepath.Glob(pattern) // one that is no pattern is tried as it is
	return len(matches) > 0 || workspace.Exists(pattern)
}

func (q *inquiry) isAt(version survey.Version, path string) bool {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return false
	case version.IsFolder():
		return info.IsDir()
	case version.ID == "" || version.Size > maxComparedBytes:
		return info.Size() == version.Size
	case info.IsDir(), version.Size > 0 && info.Size() != version.Size:
		return false
	}
	there, err := readVersion(path, q.tree.Conventions, nil)
	return err == nil && there.ID == version.ID
}

// isIn reports whether a bag has most of a version, and most of its uncommitted part.
func (q *inquiry) isIn(gained bag, split func([]byte) bag, version survey.Version) bool {
	all := q.added(split, "", version.ID)
	return len(all) > 0 && all.shareIn(gained) >= mostKept && q.added(split, version.Base, version.ID).shareIn(gained) >= mostKept
}

// stepsOfTurn are the step, and those of its turn just before it, newest first.
func (q *inquiry) stepsOfTurn() []*Step {
	steps := []*Step{q.step}
	for step, err := range q.newestFirst(q.state.Last - maxStepsOfMove) {
		if err != nil || step.Session != q.step.Session || step.Turn != q.step.Turn {
			break
		}
		steps = append(steps, step)
	}
	return steps
}

func (q *inquiry) changesOfTurn() (changes []survey.Change) {
	for _, step := range q.stepsOfTurn() {
		changes = append(changes, step.Files...)
	}
	return changes
}

// gained is what the files of some changes have now and lacked before them, unless it was taken from git.
func (q *inquiry) gained(split func([]byte) bag, newestFirst []survey.Change) bag {
	earliest := map[snapshot.Path]string{}
	for _, change := range newestFirst[:min(len(newestFirst), maxCompared)] {
		earliest[change.Path] = change.Before.ID
	}
	gained := bag{}
	for path, before := range earliest {
		if now := q.tree.At(string(path)); !now.Committed || q.call.shell.Commits {
			gained.add(q.added(split, before, now.ID))
		}
	}
	return gained
}

// dropCommitted leaves out what a commit on any branch, or a stash, holds.
func (q *inquiry) dropCommitted(suspects []suspect) ([]suspect, error) {
	objects, exist := q.objects()
	if !exist || q.step.DeletedRepository || (!q.ws.InGit() && !q.step.Unlinked.exist()) {
		return suspects, nil
	}
	recent, err := objects.RecentBlobs(q.tree.Stashes, maxSearchedCommits)
	if err != nil && !git.ExitedWith(err, 128) { // as it does for a broken ref, which holds nothing
		return nil, err
	}
	held := map[string]bool{}
	versions := map[snapshot.Path][]string{} // newest first
	for _, change := range recent {
		held[change.From.ID], held[change.To.ID] = true, true
		path := snapshot.Path(change.Path)
		if change.To.ID != "" && len(versions[path]) < maxSearchedVersions && !slices.Contains(versions[path], change.To.ID) {
			versions[path] = append(versions[path], change.To.ID)
		}
	}
	suspects = slices.DeleteFunc(suspects, func(file suspect) bool { return file.Before.ID != "" && held[file.Before.ID] })
	if len(suspects) > maxCompared {
		return suspects, nil
	}
	var ids []string
	for _, file := range suspects {
		ids = append(ids, versions[file.Path]...)
	}
	if err := q.borrow(ids, maxComparedBytes); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(suspects, func(file suspect) bool { return q.isAmong(file.Before, versions[file.Path]) }), nil
}

// isAmong finds a version under another id, which it has if git converted the file, or if the command edited it first.
func (q *inquiry) isAmong(version survey.Version, newestFirst []string) bool {
	isSaving := len(q.step.Stashed) > 0 || q.call.shell.Commits
	hasNewLines := len(q.added(linesOf, version.Base, version.ID)) > 0
	for i, id := range newestFirst {
		isJustSaved := isSaving && i == 0
		switch {
		case id == version.Base:
		case version.LeftOut != "" || !q.areText(version.ID, id):
			if isJustSaved {
				return true
			}
		case q.areAlike(snapshot.WithLF, version.ID, id),
			hasNewLines && q.keeps(linesOf, version, id) == 1,
			isJustSaved && q.keeps(wordsOf, version, id) >= mostKept:
			return true
		}
	}
	return false
}
