package recovery

import (
	"slices"
	"time"

	"coco/internal/agent/registry"
	"coco/internal/cocoplus"
	"coco/internal/git"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// remindedFor is how long unfinished work is mentioned unasked. After that it would only nag.
const remindedFor = 14 * 24 * time.Hour

// Hint tells a new session of work that was left unfinished here, in a line for
// each audience, or is empty. The model's line has none of that session's words.
func (s Site) Hint() (user, model string) {
	others := s.othersWithWork()
	if len(others) == 0 {
		note, _, err := cocoplus.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote))
		if err != nil || s.Now.Sub(note.Date) > remindedFor {
			return "", ""
		}
		return s.checkpointHint(note.Date, "coco resume")
	}
	left, found := s.unfinishedAmong(others)
	if !found {
		return "", ""
	}
	if left.id != others[0].id {
		return s.checkpointHint(left.saved.Time, s.resumeCommand(left.id))
	}
	if saved := s.checkpointOf(left); saved != nil && !left.isCutOff() && left.active.Sub(saved.Time) < time.Hour {
		return s.checkpointHint(saved.Time, "coco resume")
	}
	since := " " + text.Ago(left.active, s.Now)
	if left.state != nil {
		if adapter, err := registry.Named(left.state.Agent); err == nil {
			since = " in " + adapter.Title() + since
		}
	}
	user = "Work was left unfinished" + since
	if task := session.Headline(left.task(), 60); task != "" {
		user += `: "` + task + `"`
	}
	return user + `. Say "continue" to pick it up, or see it with ` + "`coco resume`.",
		"Work was left unfinished here" + since + "; `coco resume` prints its task. " + onlyIfWanted
}

const onlyIfWanted = "Run it only if the user wants to continue that work."

func (s Site) checkpointHint(saved time.Time, command string) (user, model string) {
	user = "A checkpoint was saved here " + text.Ago(saved, s.Now) + "; `" + command + "` prints its task."
	return user, user + " " + onlyIfWanted
}

// PickUp is the work that "continue" means in a session that has none of its own, or nil if all is finished.
func (s Site) PickUp() *Resumption {
	others := s.othersWithWork()
	if left, found := s.unfinishedAmong(others); found {
		return s.resumption(left, false)
	}
	if len(others) == 0 || s.Now.Sub(others[0].active) > remindedFor {
		return nil
	}
	// An agent that committed and asked whether to go on has left nothing undone, yet the word answers it.
	if latest, _ := others[0].story().Talk.Task().Latest(); prompt.Asks(latest.Said) {
		return s.resumption(others[0], false)
	}
	return nil
}

// othersWithWork lists the other sessions that got beyond talk. The first is the one that `coco resume` would choose.
func (s Site) othersWithWork() []thread {
	threads, _ := s.threads() // a damaged one is for `coco resume` to report
	return slices.DeleteFunc(threads, func(t thread) bool { return (t.id != "" && t.id == s.sessionID()) || !t.hasWork() })
}

// unfinishedAmong finds the latest thread if it is unfinished, else a checkpoint of this branch that no commit has followed.
func (s Site) unfinishedAmong(threads []thread) (thread, bool) {
	if len(threads) == 0 {
		return thread{}, false
	}
	s.catchUp(threads[0])
	if s.isUnfinished(threads[0]) {
		return threads[0], true
	}
	head, err := s.git().Head()
	at := slices.IndexFunc(threads, func(t thread) bool {
		return t.saved != nil && t.saved.Branch == head.Branch && t.saved.Head == head.Commit && s.Now.Sub(t.saved.Time) <= remindedFor
	})
	if err != nil || at < 0 {
		return thread{}, false
	}
	s.catchUp(threads[at])
	return threads[at], true
}

// isUnfinished reports whether a thread was cut off, has open to-dos, or has work that is not committed.
func (s Site) isUnfinished(t thread) bool {
	story, saved := t.story(), s.checkpointOf(t)
	latest, _ := story.Talk.Task().Latest()
	switch {
	case s.Now.Sub(t.active) > remindedFor:
		return false
	case t.isCutOff():
		return true
	case saved == nil && (t.state.Cleared || t.state.IsRunning()):
		return false // the person put it away, or is still at it
	case latest.Ending == session.Unended && story.Talk.Task().Request != "":
		return true
	case saved != nil && !s.hasMovedOn(saved):
		return true
	}
	return (len(story.Work.Todos) > 0 && latest.Did.Commits == 0) || s.isAnyUncommitted(story.Work.Edited)
}

func (s Site) hasMovedOn(saved *record) bool {
	head, err := s.git().Head()
	return err == nil && head.Commit != saved.Head && head.Branch == saved.Branch
}

func (s Site) isAnyUncommitted(edited []string) bool {
	if len(edited) == 0 || !s.Workspace.InGit() {
		return false
	}
	changes, _ := s.git().Status()
	return slices.ContainsFunc(s.counted(changes), func(change git.Change) bool { return slices.Contains(edited, change.Path) })
}
