package recovery

import (
	"slices"

	"coco/internal/git"
	"coco/internal/workspace"
)

// commitPlan is what a commit would take and leave.
type commitPlan struct {
	present, gone []string
	// held maps each staged path that must stay out of the commit to its entry in HEAD.
	held    map[string]git.Entry
	paths   []string
	skipped []Skipped
	// unsaved is the part of skipped that a snapshot leaves out too.
	unsaved []Skipped
	// obstacle says why no commit can be made now, or is "".
	obstacle string
}

func (s Site) planCommit(status []git.Change, closed []string, include Include) (plan *commitPlan, err error) {
	repo := s.git()
	counted := pathsOf(s.counted(status))
	isWork := func(change git.Change) bool {
		_, found := slices.BinarySearch(counted, change.Path)
		return found
	}
	plan = &commitPlan{held: map[string]git.Entry{}}
	if plan.skipped, err = s.guard(status, include, func(change git.Change) bool { return change.Staged == 'A' || isWork(change) }); err != nil {
		return nil, err
	}
	for _, folder := range closed {
		plan.skipped = append(plan.skipped, Skipped{Path: folder, Reason: unreadable})
	}
	guarded := skippedSet(plan.skipped)
	taken := map[string]bool{}
	for _, change := range status {
		staged := change.Staged != '.'
		if change.InnerWork {
			plan.skipped = append(plan.skipped, Skipped{Path: change.Path, Reason: "is a repository with work of its own"})
		}
		switch {
		case change.Conflicted:
			plan.obstacle = "there are unresolved conflicts"
		case change.Staged == 'D' && change.Unstaged != 'A': // not one put back with git add -N
			taken[change.Path] = true
		case workspace.IsPrivate(change.Path) || guarded[change.Path]:
			if staged {
				plan.held[change.Path] = change.InHead
			}
		case change.Repository && (change.Untracked || (!staged && !change.Moved && change.Unstaged == 'M')):
		case !isWork(change): // coco's own files go in only as the user has staged them
			if staged {
				taken[change.Path] = true
			}
		case change.Unstaged != '.' && s.isUnreadable(change.Path):
			plan.skipped = append(plan.skipped, Skipped{Path: change.Path, Reason: unreadable})
		case change.Unstaged == 'D':
			plan.gone, taken[change.Path] = append(plan.gone, change.Path), true
		case change.Unstaged != '.':
			plan.present, taken[change.Path] = append(plan.present, change.Path), true
		default:
			taken[change.Path] = true
		}
	}
	plan.paths, plan.skipped = sortedKeys(taken), sortedSkips(plan.skipped)
	plan.unsaved = stillUnsaved(plan.skipped, status)
	if operation := repo.InProgress(); operation != "" {
		plan.obstacle = "a " + operation + " is under way, which a commit would disturb"
	} else if lock := repo.IndexLock(); lock != "" {
		plan.obstacle = "another git holds " + lock
	} else if len(plan.paths) == 0 && plan.obstacle == "" {
		plan.obstacle = nothingToCommit
	}
	return plan, nil
}

const nothingToCommit = "there is nothing to commit"

// stage builds the commit in a draft index, and returns the paths that it changes.
func (plan *commitPlan) stage(draft git.Repo, head git.Head) ([]string, error) {
	var inHead []git.IndexEntry
	for path, entry := range plan.held {
		inHead = append(inHead, stagedAs(entry).entries(path)...)
	}
	if err := draft.SetIndex(sortedKeys(plan.held), inHead); err != nil {
		return nil, err
	}
	if err := draft.Stage(plan.present, plan.gone); err != nil {
		return nil, err
	}
	return draft.StagedAgainst(head.Commit)
}
