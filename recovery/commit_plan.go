package recovery

import (
	"io/fs"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/workspace"
)

// commitPlan is what a commit would take and leave.
type commitPlan struct {
	present, gone []string
	// held maps each staged path that must stay out of the commit to its entry in HEAD.
	held map[string]git.Entry
	// keptStaged are committed as they are on the disk, while their staged version, a secret, stays staged.
	keptStaged []string
	paths      []string
	skipped    []Skipped
	// unsaved is the part of skipped that a snapshot leaves out too.
	unsaved []Skipped
	// theirs is the part of skipped that another session has changed.
	theirs []Skipped
	// obstacle says why no commit can be made now, or is "".
	obstacle string
}

// planCommit is for a preview, which reads no more of a file than the guard does.
func (w *workTree) planCommit(include Include) (*commitPlan, error) {
	verdict, err := w.guard(include)
	stopped := skippedSet(verdict)
	for _, path := range w.Dirty() {
		if !stopped[path] && !workspace.IsPrivate(path) {
			w.Probe(path)
		}
	}
	return w.planCommitWith(verdict, include), err
}

func (w *workTree) planCommitWith(verdict []Skipped, include Include) *commitPlan {
	isWork := map[string]bool{}
	for _, change := range w.site.counted(w.Changes) {
		isWork[change.Path] = true
	}
	plan := &commitPlan{held: map[string]git.Entry{}}
	for _, skip := range verdict {
		if skip.stagingOnly {
			plan.keptStaged = append(plan.keptStaged, skip.Path)
		}
		if isWork[skip.Path] || w.Indexed(skip.Path).Mode != "" {
			plan.skipped = append(plan.skipped, skip)
		}
	}
	guarded, taken := skippedSet(plan.skipped), map[string]bool{}
	maps.Copy(guarded, privateSet(plan.skipped))
	unguarded := slices.DeleteFunc(sortedKeys(isWork), func(path string) bool { return guarded[path] })
	plan.theirs = leftTo(w.site.neighboursFiles(include), unguarded)
	isTheirs := skippedSet(plan.theirs)
	for _, change := range w.Changes {
		staged := change.Staged != '.'
		if isWork[change.Path] && !guarded[change.Path] && !change.Repository && git.RefusesName(change.Path, w.isSymlink(change.Path)) {
			w.Odd[change.Path] = refusedName
		}
		switch {
		case change.Conflicted:
			plan.obstacle = "there are unresolved conflicts"
		case change.Staged == 'D' && change.Unstaged != 'A' && !isTheirs[change.Path]: // not one put back with git add -N
			taken[change.Path] = true
		case workspace.IsPrivate(change.Path) || guarded[change.Path] || isTheirs[change.Path]:
			if staged {
				plan.held[change.Path] = change.InHead
			}
		case change.Repository && (change.Untracked || (!staged && !change.Moved && change.Unstaged == 'M')):
		case !isWork[change.Path]: // coco's own files go in only as the user has staged them
			if staged {
				taken[change.Path] = true
			}
		case w.Odd[change.Path] != "" && !change.Repository:
			if slices.Contains(plan.keptStaged, change.Path) {
				plan.held[change.Path] = change.InHead
			}
		case change.Unstaged == 'D':
			plan.gone, taken[change.Path] = append(plan.gone, change.Path), true
		case change.Unstaged != '.':
			plan.present, taken[change.Path] = append(plan.present, change.Path), true
		default:
			taken[change.Path] = true
		}
	}
	plan.paths, plan.skipped = sortedKeys(taken), sortedSkips(append(plan.skipped, w.oddFiles()...))
	plan.unsaved = stillUnsaved(plan.skipped, w.Changes)
	plan.skipped = sortedSkips(append(plan.skipped, plan.theirs...))
	lock := w.site.git().IndexLock()
	switch {
	case w.InProgress != "":
		plan.obstacle = "a " + w.InProgress + " is under way, which a commit would disturb"
	case lock != "":
		plan.obstacle = "another git holds " + lock
	case len(plan.paths) == 0 && plan.obstacle == "":
		plan.obstacle = nothingToCommit
	}
	return plan
}

func (w *workTree) isSymlink(path string) bool {
	info := w.Lstat(path)
	return info != nil && info.Mode()&fs.ModeSymlink != 0
}

const nothingToCommit = "there is nothing to commit"
