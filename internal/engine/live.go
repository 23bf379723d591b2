package engine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Live is the World of a session that is running on this machine.
type Live struct {
	Workspace *workspace.Workspace
	Time      time.Time
	// Began is the real time at which the hook or the command started, and Due when git must have answered.
	Began, Due time.Time

	Adapter    agent.Adapter
	ProjectDir string // where the client was started; "" if unknown
	Sessions   session.Store
	// ChangedFiles says of each name that changed since the work tree's last look whether
	// the history takes that for the agent's doing. It is nil if there was no look.
	ChangedFiles map[string]bool

	window windowCache
	others []*session.Record
	buffer []byte
}

// Now is the event's time.
func (w *Live) Now() time.Time { return w.Time }

// Clock is the time by which files' times go.
func (w *Live) Clock() time.Time { return w.Began }

// Deadline is when git must have answered.
func (w *Live) Deadline() time.Time { return w.Due }

// Root is the top of the work tree.
func (w *Live) Root() string { return w.Workspace.Root }

// Name turns an absolute path into a work-tree name.
func (w *Live) Name(path string) (string, bool) { return w.Workspace.Rel(path) }

// WorkTree is the one that the session is in, or nil outside git.
func (w *Live) WorkTree() *workspace.Workspace {
	if !w.Workspace.InGit() {
		return nil
	}
	return w.Workspace
}

// Disk is the work tree's files.
func (w *Live) Disk() session.Disk { return w }

// Window asks the client's adapter, which reads its settings.
func (w *Live) Window(seen agent.Usage) agent.Window {
	return w.window.of(w.Adapter, seen, cmp.Or(w.ProjectDir, w.Root()))
}

// Changed names the files that changed since the work tree's last look. Where there was no
// look, or it does not reach, as in a submodule, it goes by those that the commands name.
func (w *Live) Changed(named []string) []string {
	if w.ChangedFiles == nil {
		return named
	}
	return slices.Concat(slices.Sorted(maps.Keys(w.ChangedFiles)), slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !w.isInOtherRepository(name) }))
}

// Verdict is the history's word on who changed a file.
func (w *Live) Verdict(name string) (isAgents, isKnown bool) {
	isAgents, isKnown = w.ChangedFiles[name]
	return isAgents, isKnown
}

func (w *Live) isInOtherRepository(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if workspace.Exists(w.Workspace.Abs(dir + "/.git")) {
			return true
		}
	}
	return false
}

// GitMark stands for where HEAD has been so far.
func (w *Live) GitMark() string { return git.Open(w.Workspace).Mark() }

// GitMovedFiles reports whether git may have rewritten files since a mark.
func (w *Live) GitMovedFiles(mark string) bool { return git.Open(w.Workspace).MovedFilesSince(mark) }

// LastCommit is the commit at HEAD.
func (w *Live) LastCommit() session.Commit {
	repo := git.Open(w.Workspace).WithContext(clock.Until(w.Due))
	head, err := repo.Head()
	if err != nil || head.Commit == "" {
		return session.Commit{}
	}
	commit := session.Commit{ID: git.Short(head.Commit)}
	if latest, _ := repo.Recent(head.Commit, 1); len(latest) > 0 {
		commit.Subject = latest[0].Subject
	}
	return commit
}

// EditedByAnother reports whether a session that was active beside this one has edited a file.
func (w *Live) EditedByAnother(record *session.Record, name string) bool {
	if w.others == nil {
		w.others, _ = w.Sessions.List(w.Time)
	}
	return slices.ContainsFunc(w.others, func(other *session.Record) bool {
		return other.ID != record.ID && other.LastActive.After(record.Started) && slices.Contains(other.Ledger().Edited(), name)
	})
}
