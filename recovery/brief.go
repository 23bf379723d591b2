package recovery

import (
	"cmp"
	"slices"

	"coco/internal/brief"
	"coco/internal/git"
	"coco/internal/notes"
	"coco/internal/session"
)

// Occasion is why a brief is being given.
type Occasion int

// The occasions on which a session gets its own brief unasked.
const (
	AfterCompaction = Occasion(brief.AfterCompaction)
	AfterClear      = Occasion(brief.AfterClear)
)

// Brief is what the next context needs to carry on with the site's session, in
// a size that fits. Whatever git cannot tell by the deadline is left out.
func (s Site) Brief(occasion Occasion, fits func(string) bool) string {
	own := thread{id: s.Session.ID, state: s.Session, saved: s.ownRecord()}
	return s.briefOf(own, false).Text(brief.Occasion(occasion), fits)
}

// briefOf gathers a thread's brief. Notes that are committed could be anyone's
// words, so they reach the model only when the brief was asked for.
func (s Site) briefOf(t thread, asked bool) *brief.Brief {
	gathered, start := brief.OfStory(t.story(), s.Now), ""
	if t.isLive() {
		gathered, start = brief.Of(t.state, s.Now), t.state.StartHead
		gathered.AddOwners(session.NewStore(s.Workspace).Owners(t.state, s.Now))
	}
	state := notes.ReadSessionState(s.Workspace.Root)
	if asked || !slices.ContainsFunc(state.Sources, s.mayBeCommitted) {
		gathered.AddNotes(state)
	} else {
		gathered.NameNotes(state)
	}
	if saved := s.checkpointOf(t); saved != nil {
		gathered.AddSaved(s.describeSaved(saved))
		if saved.Session != t.id {
			start = ""
		}
	}
	_ = gathered.AddTree(s.Workspace, s.git(), start) // the task matters more than what git could not tell
	return gathered
}

// checkpointOf is the thread's own save, else that of the session whose task it took over, else nil.
func (s Site) checkpointOf(t thread) *record {
	if t.saved != nil || t.state.InheritedFrom() == "" {
		return t.saved
	}
	return s.recordOf(t.state.InheritedFrom())
}

func (s Site) mayBeCommitted(name string) bool {
	if !s.Workspace.InGit() {
		return true // an unpacked archive is no more the user's own
	}
	tracked, err := s.git().Tracked(name)
	return len(tracked) > 0 || err != nil
}

func (s Site) describeSaved(saved *record) brief.Saved {
	described := brief.Saved{Note: saved.Note, Noted: cmp.Or(saved.Noted, saved.Time), Head: git.Head{Branch: saved.Branch, Commit: saved.Head}}
	if saved.Snapshot == "" {
		return described
	}
	snapshot, err := s.findSnapshot(saved.Snapshot)
	if err != nil {
		return described
	}
	described.Snapshot, described.SnapshotTime = snapshot.ID, snapshot.Time
	described.Changed, err = s.changedSince(snapshot)
	described.Compared = err == nil
	return described
}
