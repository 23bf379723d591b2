package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const (
	emergencySubject = "chore(recovery): emergency state preservation"
	partialSubject   = "chore(recovery): partial work"
)

// Committed is a commit that coco made.
type Committed struct {
	Commit  string
	Subject string
	Branch  string
	Paths   []string
	Deleted []string // those of Paths that it deletes
	Skipped []Skipped
	// Before holds the state before the commit.
	Before *Snapshot
	// Step is its id in the history, or "" if `coco undo` knows none.
	Step string
}

// commit commits through a copy of the index, so a refusal leaves the real one
// untouched. It returns no commit if the changes cancel out.
func (c *capture) commit(plan *commitPlan, subject string, options Options) (*Committed, error) {
	s := c.site
	draft, err := s.git().CopyIndex(filepath.Join(c.scratch, draftIndex))
	if err != nil {
		return nil, err
	}
	committed := &Committed{Subject: subject, Branch: c.Head.Branch}
	if committed.Before, err = c.save(beforeCommit, ""); err != nil {
		return nil, err
	}
	drafted, err := c.stage(plan, draft)
	if err != nil || len(drafted) == 0 {
		return nil, err
	}
	committed.Skipped = sortedSkips(plan.skipped)
	for _, change := range drafted {
		committed.Paths = append(committed.Paths, change.Path)
		if change.Status == 'D' {
			committed.Deleted = append(committed.Deleted, change.Path)
		}
	}
	planned := &history.Step{Author: commitAuthor(subject)}
	planned.From, planned.To = c.Head, c.Head
	planned.Own = history.Own{Snapshot: committed.Before.ID, Planned: true, Unfinished: true, Subject: subject}
	for _, path := range append(sortedKeys(plan.held), plan.keptStaged...) {
		planned.KeptStaged = append(planned.KeptStaged, snapshot.Path(path))
	}
	if err := c.commitAsPlanned(committed, planned, draft, drafted, options.NoVerify); err != nil {
		return nil, err
	}
	return committed, nil
}

func commitAuthor(subject string) history.Author {
	return history.Author{By: history.ByCommit, Summary: "coco commit: " + subject}
}

// commitAsPlanned stores the plan first, so that a commit that is interrupted can be finished or undone.
func (c *capture) commitAsPlanned(committed *Committed, planned *history.Step, draft git.Repo, drafted []git.Difference, noVerify bool) error {
	s := c.site
	place, err := s.placeForOperation()
	if err == nil {
		_, err = place.File(planned, nil)
	}
	if err != nil {
		return err
	}
	refusal := c.commitDraft(draft, planned, noVerify)
	head, err := s.git().Head()
	if err != nil {
		return s.halfway(err)
	}
	// While a hook was refusing this commit, someone else may have made another.
	if head.Commit == planned.From.Commit || (refusal != nil && s.commitOf(planned, head) == "") {
		return errors.Join(refused(refusal, committed.Before), place.Withdraw(planned))
	}
	committed.Commit = head.Commit
	if made, _ := s.git().Recent(head.Commit, 1); len(made) == 1 {
		committed.Subject = made[0].Subject // a hook may have rewritten it
	}
	tree, err := s.git().Tree(head.Commit)
	if err == nil {
		step := s.stepOfCommit(planned, head.Commit, c.wholeIndex(), tree)
		step.Files = c.rewrittenByHooks(drafted, tree)
		committed.Step, err = s.finishCommit(place, step, snapshot.Sources(s.privateContent().Serve, s.git().EachBlob))
	}
	if err != nil {
		return s.halfway(err)
	}
	return nil
}

func refused(cause error, before *Snapshot) error {
	said := cmp.Or(cause, errors.New("it made no commit")).Error()
	fix := "Correct that and run it again, or pass --no-verify if a hook refused."
	if failure, ok := errors.AsType[*git.Error](cause); ok && failure.Stderr != "" {
		said = failure.Stderr
	}
	if strings.Contains(said, "user.email") || strings.Contains(said, "empty ident name") {
		fix = "Set git's user.name and user.email, and run it again."
	}
	return fmt.Errorf("git refused the commit:\n  %s\nThe staging is as it was, and snapshot %s holds the work.\n%s",
		strings.ReplaceAll(said, "\n", "\n  "), before.ID, fix)
}

// stepOfCommit says how a commit that has been made changes HEAD and the real index.
func (s Site) stepOfCommit(planned *history.Step, commit string, before map[string]snapshot.Staging, tree map[string]git.Entry) *history.Step {
	committed := make(map[string]snapshot.Staging, len(tree))
	for path, entry := range tree {
		committed[path] = snapshot.Staged(entry)
	}
	index := stagingToReach(before, committed)
	for _, kept := range planned.KeptStaged {
		delete(index, string(kept))
	}
	// An intent to add a file that was left out still stands.
	maps.DeleteFunc(index, func(path string, now snapshot.Staging) bool {
		if now != (snapshot.Staging{}) || before[path].Intent == "" {
			return false
		}
		info := s.lstat(path)
		return info != nil && !info.IsDir()
	})
	step := &history.Step{Author: planned.Author, Group: planned.Group, Own: history.Own{Snapshot: planned.Snapshot, Subject: planned.Subject}}
	step.From, step.To, step.Commits = planned.From, git.Head{Branch: planned.From.Branch, Commit: commit}, true
	for _, path := range sortedKeys(index) {
		step.Staging = append(step.Staging, survey.Restaging{Path: snapshot.Path(path), Before: before[path], After: index[path]})
	}
	return step
}

// finishCommit brings the real index up to a commit, and files its step. earlier has the bytes that the user's hooks replaced.
func (s Site) finishCommit(place *history.History, step *history.Step, earlier snapshot.Source) (stepID string, err error) {
	before, after := map[string]snapshot.Staging{}, map[string]snapshot.Staging{}
	for _, change := range step.Staging {
		before[string(change.Path)], after[string(change.Path)] = change.Before, change.After
	}
	if _, err := snapshot.Restage(s.git(), after, before, ""); err != nil {
		return "", err
	}
	s.git().Unwatched().RefreshIndex()
	return place.File(step, earlier)
}

// rewrittenByHooks returns the files that the user's hooks reformatted and
// staged, which undo must reverse too. An edit that is not in the commit is
// someone's later work, and stays.
func (c *capture) rewrittenByHooks(drafted []git.Difference, tree map[string]git.Entry) (rewritten []survey.Change) {
	var paths []string
	for _, change := range drafted {
		committed := tree[change.Path]
		if committed != change.To && committed.Mode != "" && change.To.Mode != "" && change.To == c.held[change.Path].Entry {
			paths = append(paths, change.Path)
		}
	}
	files, _ := c.Hash(paths) // what is not read stays as it is
	for path, file := range files {
		if file.Entry == tree[path] {
			rewritten = append(rewritten, survey.Change{Path: snapshot.Path(path), Before: survey.Version{File: c.held[path].File}, After: survey.Version{File: file}})
		}
	}
	return rewritten
}

// commitOf returns HEAD's commit if it is the one that a step planned or made; otherwise "".
func (s Site) commitOf(step *history.Step, head git.Head) string {
	if step.From != step.To && head.Commit == step.To.Commit {
		return head.Commit
	}
	commits, err := s.git().Recent(head.Commit, 2)
	if err != nil || len(commits) == 0 || append(commits, git.Commit{})[1].ID != step.From.Commit {
		return ""
	}
	// A hook can rewrite the subject, and the reflog can be switched off.
	subject, _, _ := strings.Cut(step.Subject, "\n")
	if strings.Contains(commits[0].Subject, subject) || s.git().CommittedAs(step.Snapshot) {
		return head.Commit
	}
	return ""
}

// madeBy returns the step of a commit that was interrupted, or nil if git did not get as far as making it.
func (s Site) madeBy(planned *history.Step) (*history.Step, error) {
	head, err := s.git().Head()
	if err != nil || s.commitOf(planned, head) == "" {
		return nil, err
	}
	saved, err := s.findSnapshot(planned.Snapshot)
	if err != nil {
		return nil, err
	}
	before, err := s.load(saved)
	if err != nil {
		return nil, err
	}
	tree, err := s.git().Tree(head.Commit)
	return s.stepOfCommit(planned, head.Commit, before.index(), tree), err
}

// settle finishes a commit that was interrupted.
func (s Site) settle() error {
	op := s.unfinished()
	if op == nil || op.IsUndoing || op.Latest.By != history.ByCommit {
		return nil
	}
	step, err := s.madeBy(op.Latest)
	switch {
	case errors.Is(err, ErrNoSnapshot), err == nil && step == nil:
		return op.Place.Withdraw(op.Latest)
	case err != nil:
		return err
	}
	_, err = s.finishCommit(op.Place, step, nil)
	return err
}
