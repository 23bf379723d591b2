package history

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/gitcopy"
	"coco/internal/history/survey"
	"coco/internal/text"
	"coco/internal/workspace"
)

// recoveredSuffix ends the name of a branch whose own name is taken.
const recoveredSuffix = "-recovered"

// replacedSuffix ends the name of a branch of a repository that has given way to the one before it.
const replacedSuffix = "-replaced"

func (h *History) canGiveRepositoryBack(step *Step) bool {
	return step.Unlinked.Key != "" && copyOf(step.Unlinked.Key).Exists()
}

func (p *plan) noteRepositoryLost(step *Step) {
	p.noteGap("The git repository" + p.inPlace() + " went with step " + step.ID + ", and the history has no copy of its commits.")
}

// isRepositoryMissing reports whether a place has yet to get back the repository that a step took from it.
func (p *plan) isRepositoryMissing(step *Step) bool {
	was := step.Unlinked
	switch {
	case !p.canGiveRepositoryBack(step) || slices.Contains(p.restored, was.Key):
		return false
	case !p.ws.InGit():
		return true
	default:
		return p.key.Repository != was.Key
	}
}

// restoreRepository puts the copy of the git folder back. A repository that has been made
// there since, such as a fresh clone, stays, and gets the commits, branches and stashes.
// One that the same call made, and that nobody has worked in, gives way.
func (p *plan) restoreRepository() (err error) {
	was := p.git.repository
	held, common, own := copyOf(was.Key), string(was.Common), string(was.Own)
	p.restored = append(p.restored, was.Key)
	p.makeRoot()
	present := workspace.At(p.ws.Root)
	isWhole := present.InGit() && isWholeGitFolder(present.CommonDir)
	if isWhole && hasCommits(present) {
		p.enter(present)
		if p.isReplacementUnused() {
			return p.displaceRepository(held)
		}
		return p.joinRepository(held)
	}
	if !isReal(common) {
		return errors.New("git's folder " + string(swappedLink))
	}
	if isWhole || !isWholeGitFolder(common) {
		if err = held.PutBack(common, ".", isWhole); err == nil && !isWhole {
			err = workspace.Pin(common, was.Key)
		}
	} else if name, failure := filepath.Rel(common, own); failure == nil && own != common {
		err = held.PutBack(common, filepath.ToSlash(name), false)
	}
	if pointer := filepath.Join(p.ws.Root, ".git"); err == nil && !workspace.Exists(pointer) {
		err = os.WriteFile(pointer, []byte("gitdir: "+filepath.ToSlash(own)+"\n"), 0o666)
	}
	if err != nil {
		return errors.Join(errors.New("the git repository could not be put back"), err)
	}
	p.enter(workspace.At(p.ws.Root))
	p.done.Mended = append(p.done.Mended, p.describeRepository())
	if held.IsPartial() {
		p.noteGap("Of the commits that a remote has, the history held none, as its folder is on another disk; `git fetch --refetch` gets them.")
	}
	return nil
}

func (p *plan) describeRepository() string {
	if was := p.git.repository; was.Own != was.Common {
		return "the worktree " + Shown(p.ws.Root)
	}
	return "the git repository" + p.inPlace()
}

// inPlace says where, unless that is the project's home.
func (h *History) inPlace() string {
	if h.host == nil {
		return ""
	}
	return " in " + text.Path(Shown(h.ws.Root))
}

func hasCommits(ws *workspace.Workspace) bool {
	tips, err := git.Open(ws).Tips()
	return err != nil || len(tips) > 0
}

func (p *plan) isReplacementUnused() bool {
	head, err := p.repo.Head()
	was := p.git.repository
	isPlain := string(was.Own) == p.ws.CommonDir && was.Own == was.Common && len(p.ws.WorkTrees()) <= 1
	// Such a clone would hide the older commits, and the tables of two repositories cannot be joined.
	isOdd := workspace.Exists(filepath.Join(p.ws.CommonDir, "shallow")) || workspace.Exists(filepath.Join(p.ws.CommonDir, "reftable"))
	return err == nil && head.Commit != "" && head == p.git.replacement && isPlain && !isOdd && !copyOf(was.Key).IsPartial() && len(p.repo.Stashes()) == 0
}

// displaceRepository writes the copy over the present git folder, whose own commits stay on branches of other names.
func (p *plan) displaceRepository(held gitcopy.Copy) error {
	repo := p.repo.Unwatched()
	tips, err := repo.Tips()
	if err != nil {
		return err
	}
	known, err := held.Repo().Having(slices.Collect(maps.Values(tips)))
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(tips))
	if err := repo.RemoveRefs(names); err != nil {
		return err
	}
	err = held.PutBack(p.ws.CommonDir, ".", true)
	p.done.Mended = append(p.done.Mended, p.describeRepository())
	for _, name := range names {
		if strings.HasPrefix(name, git.BranchPrefix) && !slices.Contains(known, tips[name]) {
			kept := name + replacedSuffix + "-" + git.Short(tips[name])
			err = errors.Join(err, repo.SetRef(kept, tips[name]))
			p.done.Advice = append(p.done.Advice, Advice{Fact: "The commits of the repository that had taken its place are on the branch " + shortRef(kept) + "."})
		}
	}
	p.enter(workspace.At(p.ws.Root))
	return err
}

func (p *plan) joinRepository(held gitcopy.Copy) error {
	wanted, err := held.Repo().Tips()
	if err != nil {
		return err
	}
	maps.DeleteFunc(wanted, func(name, _ string) bool { return strings.HasPrefix(name, git.RemotePrefix) })
	stashes := held.Repo().Stashes()
	had, err := gitcopy.GiveBack(p.repo, []string{held.Dir}, slices.AppendSeq(slices.Clone(stashes), maps.Values(wanted)))
	if err != nil {
		return err
	}
	tips, err := p.repo.Tips()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if !slices.Contains(had, wanted[name]) {
			p.noteGap("The history has no copy of the commits of " + describeRef(survey.RefChange{Name: name}) + ".")
		} else if err := p.joinRef(name, tips[name], wanted[name]); err != nil {
			return err
		}
	}
	for _, stash := range without(stashes, p.repo.Stashes()) {
		if err := p.repo.Unwatched().AddStash(stash); err != nil {
			return err
		}
		p.done.Mended = append(p.done.Mended, "the stash "+git.Short(stash))
	}
	return p.joinHead(held)
}

// joinRef brings a ref forward to where it was. One that has gone another way stays, beside a new branch.
func (p *plan) joinRef(name, now, wanted string) error {
	if now == wanted || (now != "" && p.repo.IsAncestor(wanted, now)) {
		return nil
	}
	repo := p.repo.Unwatched()
	head, err := repo.Head()
	switch {
	case err != nil:
		return err
	case now != "" && !repo.IsAncestor(now, wanted):
		err = errors.ErrUnsupported
	case name == git.BranchPrefix+head.Branch:
		err = repo.FastForward(wanted)
	default:
		err = repo.MoveRef(name, now, wanted, p.own.Summary)
	}
	if err != nil {
		name = git.BranchPrefix + shortRef(name) + recoveredSuffix
		if err = repo.MoveRef(name, "", wanted, p.own.Summary); err != nil {
			name += "-" + git.Short(wanted)
			err = repo.SetRef(name, wanted)
		}
	}
	p.done.Mended = append(p.done.Mended, describeRef(survey.RefChange{Name: name}))
	return err
}

// joinHead checks out the branch that the lost repository was on, in a clone that has no work of its own yet.
func (p *plan) joinHead(held gitcopy.Copy) error {
	was, err := held.Repo().Head()
	now, _ := p.repo.Head() // joinRef has read it
	if err != nil || was.Branch == "" || was.Branch == now.Branch {
		return nil
	}
	changes, err := p.repo.Status()
	if err != nil || slices.ContainsFunc(changes, func(change git.Change) bool { return !change.Untracked }) {
		return err
	}
	if p.repo.Unwatched().Switch(was.Branch) == nil {
		p.done.Mended = append(p.done.Mended, "HEAD, on "+was.Branch)
	}
	return nil
}
