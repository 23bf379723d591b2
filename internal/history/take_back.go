package history

import (
	"fmt"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// TakeBack undoes an operation whole or not at all. Unlike Undo, it merges with no later work.
func (op *Operation) TakeBack(ahead Ahead, dryRun bool) (Rewritten, error) {
	author := Author{By: ByUndo, Summary: "coco undo " + op.Latest.ID}
	return application{author: author, dryRun: dryRun, places: []*History{op.Place}, ahead: ahead, isOwed: true, makePlan: func(p *plan) error {
		p.savesAll = true
		if head := p.tree.Head; op.First.From == op.Latest.To && head.Commit != op.Latest.To.Commit {
			return fmt.Errorf("HEAD has since moved to %s", head.Describe())
		}
		r := reversal{plan: p, isStrict: true, mayBeHalfway: op.IsInterrupted() || len(op.steps) > 1}
		r.movedBack = op.movedBack()
		for _, step := range op.steps {
			if err := r.reverse(step); err != nil {
				return err
			}
		}
		return nil
	}}.apply()
}

// Amend has an undo go by what a planned step is found to have done.
func (op *Operation) Amend(changes GitChanges) { op.Latest.GitChanges = changes }

// movedBack lists what was moved aside, and is in its place again after an undo that stopped halfway.
func (op *Operation) movedBack() (names Names) {
	for _, step := range op.steps {
		for _, move := range step.Moves {
			if op.IsUndoing && !workspace.Exists(op.Place.names.path(move.To)) {
				names = append(names, string(move.From))
			}
		}
	}
	return names
}

// reverseStrictly is reverseChange without the merging.
func (r reversal) reverseStrictly(change survey.Change) (isClean bool, err error) {
	name := string(change.Path)
	now, err := r.planned(name)
	switch {
	case err != nil, len(r.movedBack) > 0 && r.movedBack.covers(name):
		return true, err
	case now.SameBytes(r.withKnownAfter(change, now).After), now.SameBytes(change.Before):
	case r.mayBeHalfway && !now.Exists(): // a kill between two renames leaves a replaced file absent
	default:
		return false, nil
	}
	r.files[name] = change.Before
	return true, nil
}

// restageStrictly is reverseStaging without the merging. It reports false if later staging is in the way.
func (r reversal) restageStrictly(change survey.Restaging) (isClean bool) {
	name := string(change.Path)
	now, isPlanned := r.staging[name]
	if !isPlanned {
		now = r.indexed.Staging(name)
	}
	left, then := change.After, change.Before
	setSince := snapshot.Staging{AssumeUnchanged: now.AssumeUnchanged && !left.AssumeUnchanged, SkipWorktree: now.SkipWorktree && !left.SkipWorktree}
	isAsBefore := now.Unflagged() == then.Unflagged()
	if now.Unflagged() == left.Unflagged() || (r.mayBeHalfway && (isAsBefore || now == snapshot.Staging{})) {
		r.staging[name] = then.WithFlagsOf(setSince)
		return true
	}
	return isAsBefore
}

// movesHead recognises the only steps whose undo moves HEAD: those in which coco itself moved it.
func (s *Step) movesHead() bool {
	return s.Snapshot != "" && (s.By == ByCommit || s.By == ByRestore) && s.From != s.To
}

// returnHead plans HEAD's way back, unless something has happened since that this would spoil.
func (r reversal) returnHead(step *Step) error {
	switch now := r.headToBe(); {
	case now == step.From:
		return nil
	case now != step.To:
		return fmt.Errorf("HEAD has since moved to %s", now.Describe())
	case r.tree.Operation != "":
		return fmt.Errorf("a %s is under way", r.tree.Operation)
	}
	if step.By == ByCommit {
		if remote, err := r.repo.PushedTo(step.To.Commit); err != nil {
			return err
		} else if remote != "" {
			return fmt.Errorf("the commit has been pushed to %s", remote)
		}
	}
	if step.From.Branch != step.To.Branch && step.From.Branch != "" {
		if tips, err := r.repo.Tips(); err != nil {
			return err
		} else if tips[git.BranchPrefix+step.From.Branch] != step.From.Commit {
			return fmt.Errorf("the branch %s has since moved", step.From.Branch)
		}
	}
	r.git.head = &step.From
	return nil
}

func (p *plan) moveHead() error {
	if p.headToBe() == p.tree.Head {
		return nil
	}
	if err := p.repo.PutHead(p.tree.Head, *p.git.head, p.own.Summary); err != nil {
		return err
	}
	p.noteHeadMoved()
	return nil
}

func (p *plan) noteHeadMoved() {
	if p.headToBe() != p.tree.Head {
		p.done.Mended = slices.Insert(p.done.Mended, 0, "HEAD, to "+p.git.head.Describe())
	}
}
