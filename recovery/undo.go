package recovery

import (
	"cmp"
	"errors"
	"fmt"

	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Undone is what an undo did.
type Undone struct {
	history.Rewritten
	Commit   string // the commit taken off the branch, if that is what was undone
	Restored string // the snapshot or step whose restore was undone, otherwise
	// Before holds the state just before the undo.
	Before *Snapshot
}

// UndoCommand reverses a commit or a restore of coco's: the one with a step's id, or without one the last.
func UndoCommand(step string) string { return "coco undo " + cmp.Or(step, "--own") }

var errNothingToUndo = errors.New("there is nothing to undo: coco has no commit or restore on record here; `coco history` lists the steps and the checkpoints")

// Undo reverses the last commit or restore. It changes only the paths that the
// operation changed, and refuses if later work has changed one of them again.
// If any file is in Failed, the undo counts as interrupted and can be run again.
func (s Site) Undo(dryRun bool) (*Undone, error) {
	if op, err := s.lastOperation(); op == nil {
		return nil, cmp.Or(err, errNothingToUndo)
	}
	undone := new(Undone)
	if dryRun {
		return undone, s.undo(undone, true)
	}
	return undone, s.exclusively(func(*workspace.Folder) error { return s.undo(undone, false) })
}

func (s Site) undo(undone *Undone, dryRun bool) error {
	op, err := s.lastOperation()
	if op == nil {
		return cmp.Or(err, errNothingToUndo)
	}
	if op.Latest.By == history.ByCommit && op.Latest.Planned {
		if made, err := s.madeBy(op.Latest); err != nil {
			return err
		} else if made != nil {
			op.Amend(made.GitChanges)
		}
	}
	if undone.Restored = op.Latest.Source; op.Latest.By == history.ByCommit && op.Latest.From != op.Latest.To {
		undone.Commit = op.Latest.To.Commit
	}
	hasBegun := false
	undone.Rewritten, err = op.TakeBack(func(edits []snapshot.Edit) (string, error) {
		hasBegun = true
		present, err := s.captureToRewrite(nil, false)
		if err != nil {
			return "", err
		}
		defer present.close()
		if undone.Before, err = present.saveAhead(beforeUndo, "", edits); err != nil {
			return "", err
		}
		return undone.Before.ID, nil
	}, dryRun)
	if conflict, isConflict := errors.AsType[history.ConflictError](err); isConflict {
		err = fmt.Errorf("later work is in the way (%s)", text.Paths(conflict.Names, 10))
	}
	switch {
	case err == nil:
		return nil
	case hasBegun:
		return s.halfway(err)
	case op.First.Snapshot == "":
		return fmt.Errorf("%w, so nothing was undone; `coco restore --before %s` brings back the earlier files regardless", err, op.First.ID)
	default:
		return fmt.Errorf("%w, so nothing was undone; `coco restore --exact --force %s` brings back the earlier files regardless", err, op.First.Snapshot)
	}
}
