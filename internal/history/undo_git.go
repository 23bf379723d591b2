package history

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"coco/internal/git"
	"coco/internal/history/gitcopy"
	"coco/internal/history/survey"
	"coco/internal/shell"
)

// gitPlan is how a place's repository should be, besides its index.
type gitPlan struct {
	// head is where HEAD is to be. Only an import moves it, and the undo of a step in which coco moved it.
	head *git.Head
	// repository is one that must be brought back before anything else.
	repository GitFolders
	// replacement is HEAD of the one that the same call left in its place.
	replacement git.Head
	// refs lead from where each should be to where the steps left it.
	refs map[string]survey.RefChange
	// discarded are the commits that the steps left unreachable, and pushed the remote branches that they took some from.
	discarded, pushed []string
	// stashes are to be on the list again, and made are those that the steps put there.
	stashes, made []string
	operation     *OperationChange
	// was and became are HEAD before and after the steps.
	was, became git.Head
	hasHead     bool
}

func (r reversal) reverseGit(step *Step) {
	g := &r.git
	if step.DeletedRepository && !r.canGiveRepositoryBack(step) {
		r.noteRepositoryLost(step)
	} else if r.isRepositoryMissing(step) {
		g.repository, g.replacement = step.Unlinked, step.Replacement
	}
	if step.Relinked {
		r.done.Advice = append(r.done.Advice, Advice{Fact: "The git repository that step " + step.ID + " put back stays, as undo never deletes one."})
	}
	if step.From != step.To {
		if !g.hasHead {
			g.became = step.To
		}
		g.was, g.hasHead = step.From, true
	}
	for _, ref := range step.Refs {
		if later, isPlanned := g.refs[ref.Name]; isPlanned {
			ref.After = later.After
		} else if g.refs == nil {
			g.refs = map[string]survey.RefChange{}
		}
		g.refs[ref.Name] = ref
	}
	// A stash that these steps both made and dropped stays away.
	g.made = append(g.made, without(step.Stashed, g.stashes)...)
	g.stashes = append(slices.Clone(step.Unstashed), without(g.stashes, step.Stashed)...)
	if change := step.Operation; change != nil {
		joined := *change
		if g.operation != nil {
			joined.After, joined.IsMerging = g.operation.After, g.operation.IsMerging
		}
		g.operation = &joined
	}
	if step.Discard != nil {
		for _, commit := range step.Discard.Commits {
			g.discarded = append(g.discarded, commit.ID)
		}
		for _, push := range step.Discard.Pushes {
			g.pushed = append(g.pushed, push.Name)
			r.noteGap("Step " + step.ID + " took commits off " + push.Branch() + ", and coco pushes nothing.")
			r.done.Advice = append(r.done.Advice, Advice{"To put " + push.Branch() + " back as it was:", push.Mend()})
		}
	}
}

func (p *plan) predictGit() {
	if p.git.repository.exist() {
		p.done.Mended = append(p.done.Mended, p.describeRepository())
	}
	if !p.ws.InGit() {
		return
	}
	p.noteHeadMoved()
	tips, _ := p.repo.Tips() // the look has read them
	for _, ref := range p.refsToMove(tips) {
		p.done.Mended = append(p.done.Mended, describeRef(ref))
	}
	for range without(p.git.stashes, p.tree.Stashes) {
		p.done.Mended = append(p.done.Mended, "a stash")
	}
	p.advise(tips)
}

// writeGit puts back the commits, the staging, the refs, the stashes and the state of a merge.
func (p *plan) writeGit() error {
	if !p.ws.InGit() {
		return nil
	}
	commits := append(slices.Clone(p.git.stashes), p.git.was.Commit)
	for _, ref := range p.git.refs {
		commits = append(commits, ref.Before)
	}
	had, err := gitcopy.GiveBack(p.repo, p.copyDirs(), commits)
	if err != nil {
		return err
	}
	if err := p.moveHead(); err != nil {
		return err
	}
	if err := p.restage(); err != nil {
		return err
	}
	tips, err := p.repo.Tips()
	if err != nil {
		return err
	}
	repo := p.repo.Unwatched()
	for _, ref := range p.refsToMove(tips) {
		if !slices.Contains(had, ref.Before) {
			p.noteGap("Neither git nor the history still has the commits of " + describeRef(ref) + ".")
		} else if failure := repo.MoveRef(ref.Name, ref.After, ref.Before, p.own.Summary); failure != nil {
			err = errors.Join(err, failure)
		} else {
			p.done.Mended, tips[ref.Name] = append(p.done.Mended, describeRef(ref)), ref.Before
		}
	}
	for _, stash := range without(p.git.stashes, p.tree.Stashes) {
		if !slices.Contains(had, stash) {
			p.noteGap("Neither git nor the history still has the stash " + git.Short(stash) + ".")
		} else if failure := repo.AddStash(stash); failure != nil {
			err = errors.Join(err, failure)
		} else {
			p.done.Mended = append(p.done.Mended, "the stash "+git.Short(stash))
		}
	}
	err = errors.Join(err, p.restoreMerge())
	if !slices.Contains(had, p.git.was.Commit) {
		p.git.hasHead = false // nobody can go back to it
	}
	p.advise(tips)
	return err
}

// refsToMove are those that are still as the steps left them. One that is checked out would move a HEAD.
func (p *plan) refsToMove(tips map[string]string) (refs []survey.RefChange) {
	if len(p.git.refs) == 0 {
		return nil
	}
	checkedOut := p.checkedOut()
	for _, name := range slices.Sorted(maps.Keys(p.git.refs)) {
		switch ref := p.git.refs[name]; {
		case slices.Contains(p.git.pushed, name), tips[name] == ref.Before:
		case tips[name] == ref.After && !slices.Contains(checkedOut, name):
			refs = append(refs, ref)
		case strings.HasPrefix(name, git.RemotePrefix): // it has been fetched since
		default:
			if p.isStillDiscarded(ref.Before) {
				p.noteGap("The commits that were on " + describeRef(ref) + " are still unreachable.")
			}
			p.done.Advice = append(p.done.Advice, Advice{
				"Before, " + describeRef(ref) + " was at " + git.Short(ref.Before) + ". It is in use or has moved since, so it stays. To have that commit on a new branch:",
				"git branch " + shell.Quote(shortRef(name)+recoveredSuffix) + " " + git.Short(ref.Before),
			})
		}
	}
	return refs
}

// checkedOut lists the branches that a work tree of the repository is on.
func (h *History) checkedOut() (names []string) {
	for _, tree := range h.ws.WorkTrees() {
		if head, err := git.Open(tree).Head(); err == nil && head.Commit != "" {
			names = append(names, git.BranchPrefix+head.Branch)
		}
	}
	return names
}

func (p *plan) isStillDiscarded(commit string) bool {
	if !slices.Contains(p.git.discarded, commit) {
		return false
	}
	unreachable, err := p.repo.Unreachable(commit, 1)
	return err != nil || len(unreachable) > 0
}

func shortRef(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, git.BranchPrefix), git.TagPrefix)
}

func describeRef(ref survey.RefChange) string {
	if name, isRemote := strings.CutPrefix(ref.Name, git.RemotePrefix); isRemote {
		return "the remote branch " + name
	}
	if strings.HasPrefix(ref.Name, git.TagPrefix) {
		return "the tag " + shortRef(ref.Name)
	}
	return "the branch " + shortRef(ref.Name)
}

// restoreMerge gives back the state of a merge, a cherry-pick or a revert, which holds only on the commit that it began on.
func (p *plan) restoreMerge() error {
	change := p.git.operation
	if change == nil || maps.Equal(change.WasMerging, change.IsMerging) || p.hasHeadMoved() || !maps.Equal(p.tree.Merging, change.IsMerging) {
		return nil
	}
	if err := p.repo.SetMerging(change.WasMerging); err != nil {
		return err
	}
	if change.Before == "" {
		p.done.Mended = append(p.done.Mended, "git's state, with no "+change.After+" under way")
	} else {
		p.done.Mended = append(p.done.Mended, "the "+change.Before+" that was under way")
	}
	return nil
}

func (p *plan) hasHeadMoved() bool { return p.git.hasHead && p.git.was != p.tree.Head }

func (p *plan) advise(tips map[string]string) {
	add := func(fact, command string) { p.done.Advice = append(p.done.Advice, Advice{fact, command}) }
	if p.hasHeadMoved() && p.git.was.Commit != "" {
		p.done.HeadWas = p.git.was.Commit
		fact := "HEAD was not moved. Before, it was " + p.git.was.Describe() + "."
		isLost := p.isStillDiscarded(p.git.was.Commit)
		if isLost {
			fact += " Its commits are still unreachable."
		}
		switch command := p.wayBackForHead(tips); {
		case command != "":
			add(fact+" To go back there and keep these files:", command)
		case isLost:
			branch := shell.Quote(cmp.Or(p.git.was.Branch, "detached") + recoveredSuffix)
			add(fact+" To go back there on a new branch and keep these files:", "git switch -c "+branch+" && git reset --soft "+git.Short(p.git.was.Commit))
		default:
			add(fact, "")
		}
	}
	if change := p.git.operation; change != nil && change.Before != "" && change.Before != change.After && (p.hasHeadMoved() || len(change.WasMerging) == 0) {
		add("A "+change.Before+" was under way before, and is not taken up again.", "")
	}
	for _, stash := range p.git.made {
		if at := slices.Index(p.tree.Stashes, stash); at >= 0 && p.tree.Operation == "" {
			newer := len(p.tree.Stashes) - 1 - at + len(without(p.git.stashes, p.tree.Stashes))
			add("The stash that it made has the same work, and is still there. To drop it:", "git stash drop "+shell.Quote("stash@{"+strconv.Itoa(newer)+"}"))
		}
	}
}

// wayBackForHead is a command that keeps the files and the staging, and moves no branch but the one that the steps moved.
func (p *plan) wayBackForHead(tips map[string]string) string {
	was, now := p.git.was, p.tree.Head
	var command string
	switch {
	case now != p.git.became:
		return "" // the user has gone elsewhere since
	case was.Branch == "":
		command = "git update-ref --no-deref HEAD " + git.Short(was.Commit)
	case was.Branch == now.Branch:
		command = "git update-ref HEAD " + git.Short(was.Commit)
		if p.tree.Operation == "" && !p.hasConflicts() {
			command = "git reset --soft " + git.Short(was.Commit)
		}
	case tips[git.BranchPrefix+was.Branch] == was.Commit:
		command = "git symbolic-ref HEAD " + shell.Quote(git.BranchPrefix+was.Branch)
	default:
		return ""
	}
	if change := p.git.operation; change != nil && change.Before == "" && p.tree.Operation != "" && !strings.Contains(p.tree.Operation, " ") {
		return "git " + p.tree.Operation + " --quit && " + command
	}
	return command
}

func (p *plan) hasConflicts() bool {
	for _, staging := range p.staging {
		if staging.Stages[1].ID+staging.Stages[2].ID+staging.Stages[3].ID != "" {
			return true
		}
	}
	return false
}
