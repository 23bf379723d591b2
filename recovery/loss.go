package recovery

import (
	"slices"

	"coco/internal/git"
	"coco/internal/task"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Loss is files that the latest checkpoint holds, and that are now deleted or
// back to their committed content, with no commit or stash to show for them.
type Loss struct {
	Snapshot *Snapshot
	Paths    []string
	// Command brings them back.
	Command string
}

// String says what is gone.
func (l *Loss) String() string {
	verb := " are gone: "
	if len(l.Paths) == 1 {
		verb = " is gone: "
	}
	return text.Count(len(l.Paths), "file") + " that checkpoint " + l.Snapshot.ID + " holds" + verb + text.Paths(l.Paths, 3)
}

// findLoss returns nil if there is none. Failing to tell is no reason to fail the caller.
func (w *workTree) findLoss() *Loss {
	saved := w.latest(checkpointKind)
	if saved == nil || saved.Branch != w.Head.Branch || w.site.Now.Sub(saved.Time) > task.RemindedFor || w.InProgress != "" {
		return nil
	}
	if saved.Files == 0 && !isMassDeletion(w.site.counted(w.Changes)) {
		return nil
	}
	lost, laterWork, err := w.lostFrom(saved)
	if err != nil || len(lost) == 0 {
		return nil
	}
	return &Loss{saved, lost, restoreCommand(saved.ID, laterWork || saved.Head != w.Head.Commit)}
}

// isMassDeletion tells a wipe from the odd deleted or moved file of ordinary work.
func isMassDeletion(changes []git.Change) bool {
	const many = 5
	var deleted, added int
	for _, change := range changes {
		if isDeleted(change) {
			deleted++
		} else if change.IsNew() {
			added++
		}
	}
	return deleted-added >= many || (deleted > 1 && deleted == len(changes))
}

// lostFrom lists, sorted, the files of a snapshot that are gone. laterWork is
// set if restoring all of it could replace work that has been done since.
func (w *workTree) lostFrom(saved *Snapshot) (lost []string, laterWork bool, err error) {
	held, deleted, err := w.site.uncommittedIn(saved)
	if err != nil {
		return nil, false, err
	}
	changes := w.site.counted(w.Changes)
	dirty := map[string]bool{}
	for _, path := range w.Dirty() {
		dirty[path] = true
	}
	var reverted []string
	for path := range held {
		switch {
		case workspace.IsBookkeeping(path) || w.Odd[path] != "":
		case w.Lstat(path) == nil:
			lost = append(lost, path)
		case !dirty[path] && w.Indexed(path).Mode != "":
			reverted = append(reverted, path)
		}
	}
	files, err := w.Hash(reverted)
	if err != nil {
		return nil, false, err
	}
	lost = append(lost, slices.DeleteFunc(reverted, func(path string) bool { return files[path].ID == held[path] })...)
	isWipe := isMassDeletion(changes)
	for _, change := range changes {
		isGone := isDeleted(change) && w.Lstat(change.Path) == nil
		laterWork = laterWork || !isGone
		if isGone && isWipe && !deleted[change.Path] && !change.Repository {
			lost = append(lost, change.Path)
		} else if isGone && !deleted[change.Path] && held[change.Path] == "" {
			laterWork = true
		}
	}
	if len(lost) == 0 {
		return nil, laterWork, nil
	}
	elsewhere, err := w.keptElsewhere(saved, held)
	return slices.DeleteFunc(distinct(lost), func(path string) bool { return elsewhere[path] }), laterWork, err
}

// uncommittedIn returns the id of each changed file that a snapshot holds, and the files that were deleted then.
func (s Site) uncommittedIn(saved *Snapshot) (held map[string]string, deleted map[string]bool, err error) {
	st, err := s.loadDetails(saved)
	if err != nil {
		return nil, nil, err
	}
	differences, err := s.git().Differing(saved.Head, saved.Commit)
	held, deleted = map[string]string{}, map[string]bool{}
	asInstalled := s.Workspace.AsInstalled()
	for _, difference := range differences {
		path := difference.Path
		if difference.Status == 'D' {
			deleted[path] = true
		} else if difference.To.Mode != git.Submodule && !asInstalled(path) {
			held[path] = difference.To.ID
		}
	}
	for path, file := range st.held {
		if file.place == inStateFolder && file.changed {
			held[path] = file.ID
		} else if saved.format > 1 && !file.changed {
			delete(held, path)
		}
	}
	for path := range skippedSet(st.skipped) {
		delete(held, path)
	}
	return held, deleted, err
}

// keptElsewhere finds the paths that have since been committed on any branch, stashed or moved.
func (w *workTree) keptElsewhere(saved *Snapshot, held map[string]string) (map[string]bool, error) {
	committed, err := w.site.git().ChangedSince(saved.Head, saved.Time)
	if err != nil {
		return nil, err
	}
	moved, err := w.newFileIDs(held)
	elsewhere := map[string]bool{}
	for _, difference := range committed {
		elsewhere[difference.Path] = true
		if difference.Status == 'A' {
			moved[difference.To.ID] = true
		}
	}
	for path, id := range held {
		elsewhere[path] = elsewhere[path] || (moved[id] && !git.IsEmptyBlob(id))
	}
	return elsewhere, err
}

// newFileIDs hashes some of the uncommitted files that are new since a snapshot.
func (w *workTree) newFileIDs(held map[string]string) (map[string]bool, error) {
	const maxCompared = 200
	var fresh []string
	for _, change := range w.Changes {
		if !change.IsNew() || held[change.Path] != "" || len(fresh) == maxCompared {
			continue
		}
		if info := w.Lstat(change.Path); info != nil && info.Size() <= maxFileBytes {
			fresh = append(fresh, change.Path)
		}
	}
	files, err := w.Hash(fresh)
	ids := map[string]bool{}
	for _, file := range files {
		ids[file.ID] = true
	}
	return ids, err
}
