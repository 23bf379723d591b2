package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"coco/internal/git"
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
	earlier, _ := s.lastOperation()
	op := &operation{Before: committed.Before.ID, Head: c.Head.Commit, Subject: subject, Held: quoteAll(append(sortedKeys(plan.held), plan.keptStaged...))}
	if err := s.record(op); err != nil {
		return nil, err
	}
	refusal := c.commitDraft(draft, op, options.NoVerify)
	head, err := s.git().Head()
	if err != nil {
		return nil, s.halfway(err)
	}
	// While a hook was refusing this commit, someone else may have made another.
	if head.Commit == op.Head || (refusal != nil && s.commitOf(op, head) == "") {
		return nil, errors.Join(refused(refusal, committed.Before), s.record(earlier))
	}
	committed.Commit, op.Commit = head.Commit, head.Commit
	made, _ := s.git().Recent(head.Commit, 1)
	if len(made) == 1 {
		committed.Subject = made[0].Subject // a hook may have rewritten it
	}
	tree, err := s.git().Tree(op.Commit)
	if err == nil {
		op.Work = quoteKeys(nil, c.rewrittenByHooks(drafted, tree))
		err = s.finishCommit(op, c.wholeIndex(), tree)
	}
	if err != nil {
		return nil, s.halfway(err)
	}
	return committed, nil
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

// finishCommit brings the real index up to a commit, and records what undo must reverse.
func (s Site) finishCommit(op *operation, before map[string]snapshot.Staging, tree map[string]git.Entry) error {
	committed := make(map[string]snapshot.Staging, len(tree))
	for path, entry := range tree {
		committed[path] = snapshot.Staged(entry)
	}
	index := stagingToReach(before, committed)
	for _, held := range op.Held {
		delete(index, held.path)
	}
	// An intent to add a file that was left out still stands.
	maps.DeleteFunc(index, func(path string, now snapshot.Staging) bool {
		if now != (snapshot.Staging{}) || before[path].Intent == "" {
			return false
		}
		info := s.lstat(path)
		return info != nil && !info.IsDir()
	})
	op.Index = quoteKeys(nil, index)
	if err := s.record(op); err != nil {
		return err
	}
	if _, err := snapshot.Restage(s.git(), index, before, ""); err != nil {
		return err
	}
	s.git().Unwatched().RefreshIndex()
	op.Done = true
	return s.record(op)
}

// rewrittenByHooks returns the files that the user's hooks reformatted and
// staged, which undo must reverse too. An edit that is not in the commit is
// someone's later work, and stays.
func (c *capture) rewrittenByHooks(drafted []git.Difference, tree map[string]git.Entry) map[string]git.Entry {
	var paths []string
	for _, change := range drafted {
		committed := tree[change.Path]
		if committed != change.To && committed.Mode != "" && change.To.Mode != "" && change.To == c.held[change.Path].Entry {
			paths = append(paths, change.Path)
		}
	}
	files, _ := c.Hash(paths) // what is not read stays as it is
	rewritten := map[string]git.Entry{}
	for path, file := range files {
		if file.Entry == tree[path] {
			rewritten[path] = file.Entry
		}
	}
	return rewritten
}

// commitOf returns HEAD's commit if an operation made it, recorded or not; otherwise "".
func (s Site) commitOf(op *operation, head git.Head) string {
	if head.Commit == op.Commit {
		return op.Commit
	}
	commits, err := s.git().Recent(head.Commit, 2)
	if err != nil || len(commits) == 0 || append(commits, git.Commit{})[1].ID != op.Head {
		return ""
	}
	// A hook can rewrite the subject, and the reflog can be switched off.
	subject, _, _ := strings.Cut(op.Subject, "\n")
	if strings.Contains(commits[0].Subject, subject) || s.git().CommittedAs(op.Before) {
		return head.Commit
	}
	return ""
}

// settle finishes a commit that was interrupted, if git got as far as making it.
func (s Site) settle() error {
	op := s.unfinished()
	if op == nil || op.Undoing || op.Restored != "" {
		return nil
	}
	saved, err := s.findSnapshot(op.Before)
	if err != nil {
		return s.record(nil)
	}
	before, err := s.load(saved)
	if err != nil {
		return err
	}
	head, err := s.git().Head()
	if err != nil {
		return err
	}
	op.Commit = s.commitOf(op, head)
	if op.Commit == "" {
		return s.record(nil)
	}
	tree, err := s.git().Tree(op.Commit)
	if err != nil {
		return err
	}
	return s.finishCommit(op, before.index(), tree)
}
