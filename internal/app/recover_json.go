package app

import (
	"time"

	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/recovery"
)

type assessmentJSON struct {
	Action       recovery.Action `json:"action"`
	Files        int             `json:"files"`
	Lines        int             `json:"lines"`
	RecentCommit bool            `json:"recent_commit"`
	Checkpoint   bool            `json:"checkpoint"`
	Next         string          `json:"next"`
	Deleted      int             `json:"deleted"`
	Lost         *lossJSON       `json:"lost"`
	Discarded    []discardedJSON `json:"discarded"`
}

type lossJSON struct {
	Snapshot string   `json:"snapshot"`
	Paths    []string `json:"paths"`
	Command  string   `json:"command"`
}

func newAssessmentJSON(a *recovery.Assessment) *assessmentJSON {
	if a == nil {
		return nil
	}
	report := &assessmentJSON{a.Action, a.Files, a.Lines, a.RecentCommit, a.Checkpoint, a.Next(), len(a.Deleted), nil, newDiscardedJSON(a.Discards)}
	if a.Loss != nil {
		report.Lost = &lossJSON{a.Loss.Snapshot.ID, a.Loss.Paths, a.Loss.Command}
	}
	return report
}

type snapshotJSON struct {
	ID       string        `json:"id"`
	Ref      string        `json:"ref"`
	Commit   string        `json:"commit"`
	Kind     recovery.Kind `json:"kind"`
	Time     time.Time     `json:"time"`
	Branch   *string       `json:"branch"`
	Head     *string       `json:"head"`
	Worktree *string       `json:"worktree"`
	Session  *string       `json:"session"`
	Note     *string       `json:"note"`
	Files    int           `json:"files"`
}

func newSnapshotJSON(s *recovery.Snapshot) *snapshotJSON {
	if s == nil {
		return nil
	}
	return &snapshotJSON{s.ID, s.Ref, s.Commit, s.Kind, s.Time.UTC(), orNull(s.Branch), orNull(s.Head), orNull(s.Worktree), orNull(s.Session), orNull(s.Note), s.Files}
}

type checkpointJSON struct {
	Snapshot   *snapshotJSON      `json:"snapshot"`
	NoSnapshot *string            `json:"no_snapshot"`
	Skipped    []recovery.Skipped `json:"skipped"`
	Document   *string            `json:"document"`
	HasTask    bool               `json:"has_task"`
	NoTask     *string            `json:"no_task"`
	Pending    bool               `json:"pending"`
}

func newCheckpointJSON(c *recovery.Checkpoint) *checkpointJSON {
	if c == nil {
		return nil
	}
	return &checkpointJSON{newSnapshotJSON(c.Snapshot), orNull(c.NoSnapshot), orEmpty(c.Skipped), orNull(c.Document), c.HasTask, orNull(c.NoTask), c.Pending}
}

type committedJSON struct {
	Commit  string             `json:"commit"`
	Subject string             `json:"subject"`
	Branch  *string            `json:"branch"`
	Paths   []string           `json:"paths"`
	Deleted []string           `json:"deleted"`
	Skipped []recovery.Skipped `json:"skipped"`
	Before  *snapshotJSON      `json:"before"`
	Step    *string            `json:"step"`
}

type savedJSON struct {
	Commit     *committedJSON     `json:"commit"`
	NoCommit   *string            `json:"no_commit"`
	Checkpoint *checkpointJSON    `json:"checkpoint"`
	Theirs     []recovery.Skipped `json:"other_sessions_files"`
}

func newSavedJSON(saved *recovery.Saved) savedJSON {
	report := savedJSON{NoCommit: orNull(saved.NoCommit), Checkpoint: newCheckpointJSON(saved.Checkpoint), Theirs: orEmpty(saved.Theirs())}
	c := saved.Commit
	if c != nil {
		report.Commit = &committedJSON{c.Commit, c.Subject, orNull(c.Branch), orEmpty(c.Paths), orEmpty(c.Deleted), orEmpty(c.Skipped), newSnapshotJSON(c.Before), orNull(c.Step)}
	}
	return report
}

type rewrittenJSON struct {
	Written []string           `json:"written"`
	Deleted []string           `json:"deleted"`
	Staged  int                `json:"staged"`
	Failed  []snapshot.Failure `json:"failed"`
	Step    *string            `json:"step"`
	Before  *snapshotJSON      `json:"before"`
}

func newRewrittenJSON(done history.Rewritten, before *recovery.Snapshot) rewrittenJSON {
	return rewrittenJSON{orEmpty(done.Written), orEmpty(done.Deleted), len(done.Restaged), orEmpty(done.Failed), orNull(done.Step), newSnapshotJSON(before)}
}
