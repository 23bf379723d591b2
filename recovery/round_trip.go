package recovery

import (
	"slices"

	"coco/internal/git"
	"coco/internal/history"
)

// lastRestored is the id of what this work tree last restored, or "". A task file
// names it, so that the machine which sent that can tell its own work coming back.
func (s Site) lastRestored() string {
	op, _ := s.lastOperation()
	if op == nil || op.IsInterrupted() || op.Latest.By != history.ByRestore {
		return ""
	}
	return op.Latest.Source
}

// sentAhead lists the uncommitted files here that went to the other machine, and have not changed since.
// The task file has what became of them, so replacing them loses nothing.
func (r receipt) sentAhead(limits offLimits) []string {
	sent := r.followed()
	if sent == nil {
		return nil
	}
	then, err := r.site.load(sent)
	if err != nil {
		return nil
	}
	stayedBehind := map[string]bool{}
	for _, skip := range slices.Concat(then.skipped, then.onlyOnItsMachine(), r.saved.Skipped) {
		stayedBehind[skip.Path] = true
	}
	thenFiles, thenIndex := then.files(), then.index()
	nowFiles, nowIndex := r.state().files(), r.wholeIndex()
	unread := skippedSet(r.skipped())
	return slices.DeleteFunc(pathsOf(r.Changes), func(path string) bool {
		hasChanged := unread[path] || nowFiles[path].Entry != thenFiles[path].Entry || nowIndex[path] != thenIndex[path]
		return hasChanged || stayedBehind[path] || limits.has(path)
	})
}

// followed is the snapshot that was sent from here and that the task file goes on from, or nil.
func (r receipt) followed() *Snapshot {
	at := slices.IndexFunc(r.snapshots, func(saved *Snapshot) bool { return saved.ID == r.task.Follows })
	if at < 0 {
		return nil
	}
	sent := r.snapshots[at]
	// HEAD is at the sender's commit if the user has pulled that.
	if r.Head.Commit != sent.Head && r.Head.Commit != r.saved.Head {
		return nil
	}
	if sent.Branch != r.saved.Branch && !r.buildsOn(sent) {
		return nil
	}
	return sent
}

func (r receipt) buildsOn(sent *Snapshot) bool {
	return sent.Head == r.saved.Head || r.site.git().IsAncestor(sent.Head, r.saved.Head)
}

// isRewritten reports whether the sender has amended, rebased or taken back the very commits that the branch here is at.
func (r receipt) isRewritten() bool {
	sent := r.followed()
	if sent == nil || sent.Head == "" || r.saved.Branch == "" {
		return false
	}
	return r.Head == git.Head{Branch: r.saved.Branch, Commit: sent.Head} && !r.buildsOn(sent)
}
