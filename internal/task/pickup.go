package task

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

// RemindedFor is how long unfinished work is mentioned unasked. After that it would only nag.
const RemindedFor = 14 * 24 * time.Hour

// Hint tells a new session of work that was left unfinished here, in a line for
// each audience, or is empty. The model's line has none of that session's words.
func (k Keeper) Hint() (user, model string) {
	others := k.othersWithWork()
	if len(others) == 0 {
		note, _, err := cocoplus.ReadCheckpoint(k.Workspace.Path(workspace.CheckpointNote))
		if err != nil || k.Now.Sub(note.Date) > RemindedFor {
			return "", ""
		}
		return k.checkpointHint(note.Date, "coco resume")
	}
	left, found := k.unfinishedAmong(others)
	if !found {
		return "", ""
	}
	if left.id != others[0].id {
		return k.checkpointHint(left.saved.Time, k.ResumeCommand(left.id))
	}
	if saved := k.checkpointOf(left); saved != nil && !left.isCutOff() && left.active.Sub(saved.Time) < time.Hour {
		return k.checkpointHint(saved.Time, "coco resume")
	}
	since := " " + text.Ago(left.active, k.Now)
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

func (k Keeper) checkpointHint(saved time.Time, command string) (user, model string) {
	user = "A checkpoint was saved here " + text.Ago(saved, k.Now) + "; `" + command + "` prints its task."
	return user, user + " " + onlyIfWanted
}

// PickUp is the work that "continue" means in a session that has none of its own, or nil if all is finished.
func (k Keeper) PickUp() *Resumption {
	others := k.othersWithWork()
	if left, found := k.unfinishedAmong(others); found {
		return k.resumption(left, false)
	}
	if len(others) == 0 || k.Now.Sub(others[0].active) > RemindedFor {
		return nil
	}
	// An agent that committed and asked whether to go on has left nothing undone, yet the word answers it.
	if latest, _ := others[0].story().Talk.Task().Latest(); prompt.Asks(latest.Said) {
		return k.resumption(others[0], false)
	}
	return nil
}

// othersWithWork lists the other sessions that got beyond talk. The first is the one that `coco resume` would choose.
func (k Keeper) othersWithWork() []thread {
	threads, _ := k.threads() // a damaged one is for `coco resume` to report
	return slices.DeleteFunc(threads, func(t thread) bool { return (t.id != "" && t.id == k.sessionID()) || !t.hasWork() })
}

// unfinishedAmong finds the latest thread if it is unfinished, else a checkpoint of this branch that no commit has followed.
func (k Keeper) unfinishedAmong(threads []thread) (thread, bool) {
	if len(threads) == 0 {
		return thread{}, false
	}
	k.catchUp(threads[0])
	if k.isUnfinished(threads[0]) {
		return threads[0], true
	}
	head, err := k.git().Head()
	at := slices.IndexFunc(threads, func(t thread) bool {
		return t.saved != nil && t.saved.Branch == head.Branch && t.saved.Head == head.Commit && k.Now.Sub(t.saved.Time) <= RemindedFor
	})
	if err != nil || at < 0 {
		return thread{}, false
	}
	k.catchUp(threads[at])
	return threads[at], true
}

// isUnfinished reports whether a thread was cut off, has open to-dos, or has work that is not committed.
func (k Keeper) isUnfinished(t thread) bool {
	story, saved := t.story(), k.checkpointOf(t)
	latest, _ := story.Talk.Task().Latest()
	switch {
	case k.Now.Sub(t.active) > RemindedFor:
		return false
	case t.isCutOff():
		return true
	case saved == nil && (t.state.Cleared || t.state.IsRunning()):
		return false // the person put it away, or is still at it
	case latest.Ending == session.Unended && story.Talk.Task().Request != "":
		return true
	case saved != nil && !k.hasMovedOn(saved):
		return true
	}
	return (len(story.Work.Todos) > 0 && latest.Did.Commits == 0) || k.isAnyUncommitted(story.Work.Edited)
}

func (k Keeper) hasMovedOn(saved *Saved) bool {
	head, err := k.git().Head()
	return err == nil && head.Commit != saved.Head && head.Branch == saved.Branch
}

func (k Keeper) isAnyUncommitted(edited []string) bool {
	if len(edited) == 0 || !k.Workspace.InGit() {
		return false
	}
	changes, _ := k.git().Status()
	isUsersWork := k.Workspace.UsersWork()
	return slices.ContainsFunc(changes, func(change git.Change) bool {
		return slices.Contains(edited, change.Path) && isUsersWork(change.Path)
	})
}
