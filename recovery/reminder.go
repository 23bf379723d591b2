package recovery

import (
	"fmt"

	"coco/internal/git"
	"coco/internal/task"
	"coco/internal/text"
)

// BranchReminder names the latest checkpoint of HEAD's branch. The snapshot is nil if there is none.
func (s Site) BranchReminder(head git.Head) (line string, snapshot *Snapshot) {
	snapshot, err := s.latestCheckpoint(func(snapshot *Snapshot) bool { return snapshot.Branch == head.Branch })
	if err != nil || s.Now.Sub(snapshot.Time) > task.RemindedFor {
		return "", nil
	}
	line = fmt.Sprintf("%s has checkpoint %s, made %s; ", text.Line(head.Branch), snapshot.ID, text.Ago(snapshot.Time, s.Now))
	if head.Commit == snapshot.Head && snapshot.Files > 0 {
		return line + "`coco restore " + snapshot.ID + "` brings back its files, and `" + s.Tasks().ResumeCommand(snapshot.Session) + "` its task.", snapshot
	}
	return line + "`" + s.Tasks().ResumeCommand(snapshot.Session) + "` shows its task.", snapshot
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
