package recovery

import (
	"errors"
	"fmt"
	"os"

	"coco/internal/history"
	"coco/internal/workspace"
)

// lastOperation is the commit or restore that an undo would reverse, or nil.
func (s Site) lastOperation() (*history.Operation, error) {
	if err := s.adoptOldRecord(); err != nil {
		return nil, err
	}
	return s.archive().LastOperation(s.Workspace)
}

// placeForOperation opens the history for a new commit or restore, which supersedes an old record that cannot be read.
func (s Site) placeForOperation() (*history.History, error) {
	if s.adoptOldRecord() != nil {
		if err := os.RemoveAll(s.oldRecordPath()); err != nil {
			return nil, err
		}
	}
	return s.archive().ForOperation(s.Workspace)
}

// undoPoint is the id of the snapshot that undo would go back to, or "".
func (s Site) undoPoint() string {
	op, _ := s.lastOperation()
	if op == nil {
		return ""
	}
	return op.First.Snapshot
}

// unfinished returns the last operation if it was interrupted, unless the user
// has since moved on to other commits.
func (s Site) unfinished() *history.Operation {
	if s.adoptOldRecord() != nil || !s.archive().MayBeInterrupted(s.Workspace) {
		return nil
	}
	op, _ := s.lastOperation()
	if op == nil || !op.IsInterrupted() {
		return nil
	}
	head, err := s.git().Head()
	isAtEitherEnd := head.Commit == op.First.From.Commit || head.Commit == op.Latest.To.Commit
	if err != nil || isAtEitherEnd || (op.Latest.By == history.ByCommit && s.commitOf(op.Latest, head) != "") {
		return op
	}
	return nil
}

// Interrupted says how to go on after a commit or restore that did not finish,
// or returns "".
func (s Site) Interrupted() string {
	op := s.unfinished()
	switch {
	case op == nil:
		return ""
	case op.IsUndoing:
		return fmt.Sprintf("An undo was interrupted. `%s` finishes it, and brings back the state in snapshot %s.", UndoCommand(""), op.First.Snapshot)
	case op.Latest.By == history.ByRestore:
		return fmt.Sprintf("A restore was interrupted. `%s` finishes it, and `%s` reverses it. "+
			"Snapshot %s holds the state before it.", op.Latest.Summary, UndoCommand(""), op.First.Snapshot)
	default:
		return fmt.Sprintf("A recovery commit was interrupted. `coco recover --apply` finishes it, and `%s` reverses it. "+
			"Snapshot %s holds the state before it.", UndoCommand(""), op.First.Snapshot)
	}
}

// halfway adds how to go on to the error of an operation that had begun.
func (s Site) halfway(err error) error {
	if advice := s.Interrupted(); advice != "" {
		return fmt.Errorf("%w\n%s", err, advice)
	}
	return err
}

// exclusively runs one commit, restore or undo at a time in a work tree.
func (s Site) exclusively(change func(*workspace.Folder) error) error {
	folder, err := s.Workspace.Create()
	if err != nil {
		return err
	}
	defer folder.Close()
	unlock, err := folder.Lock(workspace.RunDir + "/recovery.lock")
	if err != nil {
		return err
	}
	defer unlock()
	err = change(folder)
	if errors.Is(err, errGitReadOnly) {
		return fmt.Errorf("%w, so nothing was changed; run this in your own terminal", err)
	}
	return err
}
