// Package task keeps what a session was asked to do, and hands it to the next context.
//
// A task comes from a session's Record while that exists, and from its saved
// brief after that. Keeper saves it, gathers the brief, and decides which task
// `coco resume` and a bare "continue" mean.
package task

import (
	"cmp"
	"context"
	"time"

	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Keeper has the tasks of one work tree, as one session sees them at one moment.
type Keeper struct {
	Workspace *workspace.Workspace
	Session   *session.Record // nil when there is none
	Now       time.Time
	// Context ends any git that is still under way. It may be nil.
	Context context.Context
	// FindSnapshot looks up the files that a checkpoint saved beside a task.
	FindSnapshot func(ws *workspace.Workspace, id string) (Snapshot, bool)
}

// Snapshot is what a brief says of a checkpoint's files.
type Snapshot struct {
	ID   string
	Time time.Time
	// Changed lists the files that differ from it now. That is unknown unless Compared is set.
	Changed  []string
	Compared bool
}

func (k Keeper) git() git.Repo {
	return git.Open(k.Workspace).WithContext(cmp.Or(k.Context, context.Background()))
}

// Since is the start of "recent": the session's start, or a day ago without one.
// Commits and checkpoint notes are dated in whole seconds.
func (k Keeper) Since() time.Time {
	if k.Session == nil {
		return k.Now.Add(-24 * time.Hour)
	}
	return k.Session.Started.Truncate(time.Second)
}

func (k Keeper) sessionID() string {
	if k.Session == nil {
		return ""
	}
	return k.Session.ID
}
