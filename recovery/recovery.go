// Package recovery saves a session's work in git.
//
// Assess reads the state of the work and picks a row of the matrix; it changes
// nothing. Checkpoint, Commit, Restore and Undo are the ways to act. Each first
// takes a snapshot: a commit under refs/coco/ that holds the work tree and the
// index, made without touching either. Each is also a step of the history, and
// it is the history that changes files and knows what there is to undo.
package recovery

import (
	"cmp"
	"context"
	"time"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/task"
	"coco/internal/workspace"
)

// Site is a work tree, as one session sees it at one moment.
type Site struct {
	Workspace *workspace.Workspace
	Session   *session.Record // nil when there is none
	Now       time.Time
	// Context ends any git and any reading of files that is still under way. It may be nil.
	Context context.Context

	// quarantine has the objects of a task file that the repository has not taken in yet.
	quarantine string
}

func (s Site) git() git.Repo {
	repo := git.Open(s.Workspace).WithContext(cmp.Or(s.Context, context.Background()))
	if s.quarantine != "" {
		return repo.Borrowing(s.quarantine)
	}
	return repo
}

func (s Site) archive() *history.Archive { return history.NewArchive(s.Now) }

func (s Site) sessionID() string {
	if s.Session == nil {
		return ""
	}
	return s.Session.ID
}

// Tasks keeps the tasks that go with the site's checkpoints.
func (s Site) Tasks() task.Keeper {
	return task.Keeper{Workspace: s.Workspace, Session: s.Session, Now: s.Now, Context: s.Context, FindSnapshot: s.snapshotForBrief}
}

// snapshotForBrief takes the work tree, as a task may be that of another.
func (s Site) snapshotForBrief(ws *workspace.Workspace, id string) (task.Snapshot, bool) {
	s.Workspace = ws
	snapshot, err := s.findSnapshot(id)
	if err != nil {
		return task.Snapshot{}, false
	}
	changed, err := s.changedSince(snapshot)
	return task.Snapshot{ID: snapshot.ID, Time: snapshot.Time, Changed: changed, Compared: err == nil}, true
}
