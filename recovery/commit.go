package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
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
	Skipped []Skipped
	// Before holds the state before the commit.
	Before *Snapshot
}

// commit commits through a copy of the index, so a refusal leaves the real one
// untouched. It returns no commit if the changes cancel out.
func (s Site) commit(plan *commitPlan, subject string, options Options) (*Committed, error) {
	before, err := s.capture(options.Include)
	if err != nil {
		return nil, err
	}
	defer before.close()
	draft, err := s.git().CopyIndex(filepath.Join(before.scratch, "commit-index"))
	if err != nil {
		return nil, err
	}
	committed := &Committed{Subject: subject, Branch: before.head.Branch, Skipped: plan.skipped}
	if committed.Before, err = before.save(beforeCommit, ""); err != nil {
		return nil, err
	}
	if committed.Paths, err = plan.stage(draft, before.head); err != nil || len(committed.Paths) == 0 {
		return nil, err
	}
	earlier, _ := s.lastOperation()
	op := &operation{Before: committed.Before.ID, Head: before.head.Commit, Subject: subject, Held: quoteAll(sortedKeys(plan.held))}
	if err := s.record(op); err != nil {
		return nil, err
	}
	refusal := draft.Commit(subject+"\n", op.Before, options.NoVerify)
	head, err := s.git().Head()
	if err != nil {
		return nil, s.halfway(err)
	}
	// While a hook was refusing this commit, someone else may have made another.
	if head.Commit == op.Head || (refusal != nil && s.commitOf(op, head) == "") {
		return nil, errors.Join(refused(refusal, committed.Before), s.record(earlier))
	}
	committed.Commit, op.Commit = head.Commit, head.Commit
	if made, err := s.git().Recent(head.Commit, 1); err == nil && len(made) == 1 {
		committed.Subject = made[0].Subject // a hook may have rewritten it
	}
	// The user's hooks may have reformatted files, which undo must reverse too.
	after, err := s.survey(s.git().Unobserved(), options.Include, false)
	if err == nil {
		op.Work = quoteKeys(nil, rewrittenByHooks(before.picture, after, committed.Paths))
		err = s.finishCommit(op, before.picture)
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
func (s Site) finishCommit(op *operation, before *picture) error {
	tree, err := s.git().Tree(op.Commit)
	if err != nil {
		return err
	}
	committed := make(map[string]staging, len(tree))
	for path, entry := range tree {
		committed[path] = stagedAs(entry)
	}
	index := differences(before.index, committed)
	for _, held := range op.Held {
		delete(index, held.path)
	}
	// An intent to add a file that was left out still stands.
	maps.DeleteFunc(index, func(path string, now staging) bool {
		return now == staging{} && before.index[path].Intent != "" && s.lstat(path) != nil && !s.lstat(path).IsDir()
	})
	op.Index = quoteKeys(nil, index)
	if err := s.record(op); err != nil {
		return err
	}
	if err := s.spareLaterStaging(index, before); err != nil {
		return err
	}
	if err := s.restage(index, ""); err != nil {
		return err
	}
	s.git().Unwatched().RefreshIndex()
	op.Done = true
	return s.record(op)
}

// spareLaterStaging drops the changes to paths that have been staged anew since
// a picture, as no snapshot holds that.
func (s Site) spareLaterStaging(changes map[string]staging, before *picture) error {
	entries, err := s.git().IndexEntries()
	for _, entry := range entries {
		was := before.index[entry.Path]
		if entry.Entry != was.Stages[entry.Stage] && (was.Intent == "" || !git.IsEmptyBlob(entry.ID)) {
			delete(changes, entry.Path)
		}
	}
	return err
}

// rewrittenByHooks returns the committed files that changed while the commit was made.
func rewrittenByHooks(before, after *picture, committed []string) map[string]git.Entry {
	changed := differences(before.work, after.work)
	maps.DeleteFunc(changed, func(path string, now git.Entry) bool {
		_, isCommitted := slices.BinarySearch(committed, path)
		return !isCommitted || before.work[path].Mode == "" || now.Mode == ""
	})
	return changed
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
	if subject, _, _ := strings.Cut(op.Subject, "\n"); strings.Contains(commits[0].Subject, subject) || s.git().CommittedAs(op.Before) {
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
	snapshot, err := s.findSnapshot(op.Before)
	if err != nil {
		return s.record(nil)
	}
	before, err := s.load(snapshot)
	if err != nil {
		return err
	}
	head, err := s.git().Head()
	if err != nil {
		return err
	}
	if op.Commit = s.commitOf(op, head); op.Commit == "" {
		return s.record(nil)
	}
	return s.finishCommit(op, before)
}
