package recovery

import (
	"slices"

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
	at := slices.IndexFunc(r.snapshots, func(saved *Snapshot) bool { return saved.ID == r.task.Follows })
	if at < 0 || !r.continues(r.snapshots[at]) {
		return nil
	}
	then, err := r.site.load(r.snapshots[at])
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

// continues reports whether both machines are still on the line of work that a snapshot was sent from.
func (r receipt) continues(sent *Snapshot) bool {
	isBuiltOn := sent.Head == r.saved.Head || r.site.git().IsAncestor(sent.Head, r.saved.Head)
	switch r.Head.Commit {
	case sent.Head:
		return isBuiltOn
	case r.saved.Head: // the user has pulled the sender's commits, or switched to those that an amend or a rebase made
		return isBuiltOn || sent.Branch == r.saved.Branch
	default:
		return false
	}
}
