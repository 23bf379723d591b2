package task

import (
	"cmp"
	"slices"

	"coco/internal/brief"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/notes"
	"coco/internal/session"
)

// Brief is what the next context needs to carry on with the keeper's session, in
// a size that fits. Whatever git cannot tell by the deadline is left out.
func (k Keeper) Brief(occasion brief.Occasion, fits func(string) bool) string {
	own := thread{id: k.Session.ID, state: k.Session, saved: k.ownSave()}
	return k.briefOf(own, false).Text(occasion, fits)
}

// briefOf gathers a thread's brief. Notes that are committed could be anyone's
// words, so they reach the model only when the brief was asked for.
func (k Keeper) briefOf(t thread, asked bool) *brief.Brief {
	gathered, start := brief.OfStory(t.story(), k.Now), ""
	if t.isLive() {
		gathered, start = brief.Of(t.state, k.Now), t.state.StartHead
		gathered.AddOwners(session.NewStore(k.Workspace).Owners(t.state, k.Now))
	}
	if config.Load(k.Workspace).Recall.Enabled {
		gathered.OfferRecall()
	}
	state := notes.ReadSessionState(k.Workspace.Root)
	if asked || !slices.ContainsFunc(state.Sources, k.mayBeCommitted) {
		gathered.AddNotes(state)
	} else {
		gathered.NameNotes(state)
	}
	if saved := k.checkpointOf(t); saved != nil {
		gathered.AddSaved(k.describeSaved(saved))
		if saved.Session != t.id {
			start = ""
		}
	}
	k.addSetbacks(gathered, t)
	_ = gathered.AddTree(k.Workspace, k.git(), start) // the task matters more than what git could not tell
	return gathered
}

// addSetbacks tells of the work that is not on the disk as the thread's story has it: what was discarded, undone or restored.
func (k Keeper) addSetbacks(gathered *brief.Brief, t thread) {
	archive := history.NewArchive(k.Now)
	for _, loss := range archive.KnownLosses(k.Workspace, t.id) {
		if loss.Session == t.id {
			gathered.AddDiscard(loss.Summary, cmp.Or(history.DescribeNames(loss.Paths(), 6), loss.Besides), loss.WayBack(), loss.NeedsGit)
		}
	}
	if t.state == nil {
		return
	}
	for _, rewrite := range archive.Rewrites(k.Workspace, t.state.Started) {
		names := append(history.Strings(rewrite.Files), make([]string, rewrite.Count-len(rewrite.Files))...)
		gathered.AddRewrite(string(rewrite.By), history.DescribeNames(names, 6), rewrite.Time)
	}
}

// checkpointOf is the thread's own save, else that of the session whose task it took over, else nil.
func (k Keeper) checkpointOf(t thread) *Saved {
	if t.saved != nil || t.state.InheritedFrom() == "" {
		return t.saved
	}
	return k.SavedBy(t.state.InheritedFrom())
}

func (k Keeper) mayBeCommitted(name string) bool {
	if !k.Workspace.InGit() {
		return true // an unpacked archive is no more the user's own
	}
	tracked, err := k.git().Tracked(name)
	return len(tracked) > 0 || err != nil
}

func (k Keeper) describeSaved(saved *Saved) brief.Saved {
	described := brief.Saved{Note: saved.Note, Noted: cmp.Or(saved.Noted, saved.Time), Head: git.Head{Branch: saved.Branch, Commit: saved.Head}}
	if saved.Snapshot == "" {
		return described
	}
	snapshot, found := k.FindSnapshot(k.Workspace, saved.Snapshot)
	if !found {
		return described
	}
	described.Snapshot, described.SnapshotTime = snapshot.ID, snapshot.Time
	described.Changed, described.Compared = snapshot.Changed, snapshot.Compared
	return described
}
