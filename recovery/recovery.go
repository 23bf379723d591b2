// Package recovery saves a session's work and hands its task on.
//
// Assess reads the state of the work and picks a row of the matrix; it changes
// nothing. Checkpoint, Commit, Restore and Undo are the ways to act. Each first
// takes a snapshot: a commit under refs/coco/ that holds the work tree and the
// index, made without touching either. The brief is what the next context needs
// in order to carry on.
package recovery

import (
	"cmp"
	"context"
	"time"

	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Site is a work tree, as one session sees it at one moment.
type Site struct {
	Workspace *workspace.Workspace
	Session   *session.Record // nil when there is none
	Now       time.Time
	// Context ends any git and any reading of files that is still under way. It may be nil.
	Context context.Context
}

func (s Site) git() git.Repo {
	return git.Open(s.Workspace).WithContext(cmp.Or(s.Context, context.Background()))
}

// since is the start of "recent": the session's start, or a day ago without one.
// Commits and checkpoint notes are dated in whole seconds.
func (s Site) since() time.Time {
	if s.Session == nil {
		return s.Now.Add(-24 * time.Hour)
	}
	return s.Session.Started.Truncate(time.Second)
}

func (s Site) sessionID() string {
	if s.Session == nil {
		return ""
	}
	return s.Session.ID
}
