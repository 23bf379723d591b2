package task

import (
	"errors"
	"slices"
	"time"

	"coco/internal/engine"
	"coco/internal/session"
)

// thread is one session's task, from its state, its save or both.
type thread struct {
	id     string
	state  *session.Record
	saved  *Saved
	active time.Time
}

// isLive reports whether the session's own state has the story, which is then newer than any save.
func (t thread) isLive() bool { return t.state != nil && (t.saved == nil || t.state.Task() != "") }

func (t thread) story() session.Story {
	if t.isLive() {
		return t.state.Story()
	}
	return t.saved.Story
}

func (t thread) isCutOff() bool {
	latest, _ := t.story().Talk.Task().Latest()
	return latest.IsCutOff()
}

func (t thread) task() string { return t.story().Talk.Task().Request }

func (t thread) hasWork() bool { return t.saved != nil || t.state.HasWork() }

// catchUp takes in what a thread's transcript has gained since its last hook, such as the agent's last words.
func (k Keeper) catchUp(t thread) {
	if t.state != nil {
		_ = engine.CatchUp(t.state, k.Workspace) // its Record is enough, should the transcript be gone
	}
}

// threads lists the sessions that have a task or a save, last active first.
func (k Keeper) threads() ([]thread, error) {
	states, err := session.NewStore(k.Workspace).List(k.Now)
	if k.Session != nil && !slices.ContainsFunc(states, func(state *session.Record) bool { return state.ID == k.Session.ID }) {
		states = append(states, k.Session) // it is older than the list, or from elsewhere
	}
	var saves []*Saved
	var fault error
	if folder, err := k.openSaves(); err == nil {
		saves, fault = readSaves(folder)
		folder.Close()
	}
	var threads []thread
	for _, state := range states {
		t := thread{id: state.ID, state: state, active: state.LastActive}
		if at := slices.IndexFunc(saves, func(saved *Saved) bool { return saved.Session == state.ID }); at >= 0 {
			t.saved = saves[at]
			saves = slices.Delete(saves, at, at+1)
		}
		if t.saved != nil && t.saved.Time.After(t.active) {
			t.active = t.saved.Time
		}
		if t.saved != nil || state.Edits > 0 || state.Task() != "" {
			threads = append(threads, t)
		}
	}
	for _, saved := range saves {
		threads = append(threads, thread{id: saved.Session, saved: saved, active: saved.Time})
	}
	slices.SortStableFunc(threads, func(a, b thread) int { return b.active.Compare(a.active) })
	return threads, errors.Join(fault, err)
}
