package recovery

import (
	"fmt"
	"slices"

	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/text"
)

// BranchReminder names the latest checkpoint of HEAD's branch. The snapshot is nil if there is none.
func (s Site) BranchReminder(head git.Head) (line string, snapshot *Snapshot) {
	snapshot, err := s.latestCheckpoint(func(snapshot *Snapshot) bool { return snapshot.Branch == head.Branch })
	if err != nil || s.Now.Sub(snapshot.Time) > remindedFor {
		return "", nil
	}
	line = fmt.Sprintf("%s has checkpoint %s, made %s; ", text.Line(head.Branch), snapshot.ID, text.Ago(snapshot.Time, s.Now))
	if head.Commit == snapshot.Head && snapshot.Files > 0 {
		return line + "`coco recover restore " + snapshot.ID + "` brings back its files, and `" + s.resumeCommand(snapshot.Session) + "` its task.", snapshot
	}
	return line + "`" + s.resumeCommand(snapshot.Session) + "` shows its task.", snapshot
}

// resumeCommand names the session only where another's task would be the default.
func (s Site) resumeCommand(sessionID string) string {
	threads, _ := s.threads()
	byDefault := slices.IndexFunc(threads, thread.hasWork)
	named := slices.IndexFunc(threads, func(t thread) bool { return t.id == sessionID })
	// An id that is its own file name is also safe in a command.
	if named < 0 || byDefault < 0 || session.Stem(sessionID) != sessionID || threads[named].task() == threads[byDefault].task() {
		return "coco resume"
	}
	return "coco resume --session " + sessionID
}

// StrandedReminder is git's own warning about leaving commits behind on a
// detached HEAD, which git keeps to itself when a snapshot reaches them.
func (s Site) StrandedReminder(left string) string {
	repo := s.git()
	if held, _ := repo.Run("for-each-ref", "--count=1", "--contains", left, refPrefix); held == "" {
		return ""
	}
	count, err := repo.Run("rev-list", "--count", left, "--not", "HEAD", "--exclude="+refPrefix+"*", "--glob=refs/*")
	if err != nil || count == "0" {
		return ""
	}
	return fmt.Sprintf("Commit %s is on no branch, and only a snapshot keeps it for now. `git branch NAME %[1]s` keeps it for good.", git.Short(left))
}
