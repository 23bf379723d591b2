package history

import (
	"slices"
	"sync"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// backups knows what a session has lately destroyed or moved aside. Work that has a copy goes without a
// notice, so the notice is due when the copy goes too, although the agent made it or it lies in a temporary folder.
type backups struct {
	// moves are those of something from outside the project, by their real paths.
	moves []survey.Move
	// replaced has, for each content, the changes that took it from a file, newest first.
	replaced map[string][]original
	// packed has, for each archive, the deletions of what went into it.
	packed map[snapshot.Path][]original
	// deletions are those that brought no notice in the steps read so far, which are the later ones.
	deletions []original
}

// original is a change in an earlier step, and is zero for none.
type original struct {
	survey.Change
	step string
}

// backupsOf reads a session's last few steps when they are first asked for.
func (h *History) backupsOf(session string) func() backups {
	const maxStepBytes = 1 << 20 // a hook has no time for a larger one at each removal
	return sync.OnceValue(func() backups {
		found := backups{replaced: map[string][]original{}, packed: map[snapshot.Path][]original{}}
		for number := h.state.Last; number > max(h.state.Last-maxStepsOfMove, 0); number-- {
			id := h.state.idOf(number)
			if info, err := h.folder.Stat(stepsDir + "/" + id); err != nil || info.Size() > maxStepBytes {
				continue
			}
			if step, err := h.step(id); err == nil && step.By == ByAgent && step.Session == session {
				found.add(step, h)
			}
		}
		return found
	})
}

func (b *backups) add(step *Step, place *History) {
	for _, change := range step.Files {
		if id := change.Before.ID; id != "" {
			b.replaced[id] = append(b.replaced[id], original{change, step.ID})
		}
		if change.IsDeletion() && len(b.deletions) < maxCompared && !step.Discard.names(change.Path) {
			b.deletions = append(b.deletions, original{change, step.ID})
		}
	}
	for _, change := range step.Files {
		if change.After.Exists() && kind.IsArchive(string(change.Path)) {
			b.addArchive(change.Path, step)
		}
	}
	for _, move := range step.Moves {
		if from := string(move.From); IsOutside(from) && isLasting(from) && !kind.InToolFolder(from) {
			b.moves = append(b.moves, survey.Move{From: snapshot.Path(place.names.path(move.From)), To: snapshot.Path(place.names.path(move.To))})
		}
	}
}

func (b *backups) addArchive(archive snapshot.Path, packing *Step) {
	for _, deletion := range b.deletions {
		if deletion.Path != archive && packing.packed(deletion.Path) {
			b.packed[archive] = append(b.packed[archive], deletion)
		}
	}
}

// liesAt reports whether a path is, holds or is part of what was moved aside.
func (b backups) liesAt(path string) bool {
	return slices.ContainsFunc(b.moves, func(move survey.Move) bool {
		return text.PathWithin(path, string(move.To)) || text.PathWithin(string(move.To), path)
	})
}

// formerPathOf is where a file lay before it was moved aside, or "".
func (b backups) formerPathOf(path string) string {
	for _, move := range b.moves {
		if text.PathWithin(string(move.To), path) {
			return string(move.From) + path[len(move.To):]
		}
	}
	return ""
}

// originalOf finds the step that destroyed the work of which a file was a copy.
func (q *inquiry) originalOf(backup survey.Change) original {
	for _, last := range q.backups().replaced[backup.Before.ID] {
		if last.Path == backup.Path {
			continue
		}
		if q.isWork(last.Change) && q.leavesNothing(last.Change) && !q.isBack(last.Change) {
			return last
		}
		break
	}
	return q.lostWith(backup.Path)
}

// lostWith finds the deletion of work that went into an archive, and has not been unpacked since.
func (q *inquiry) lostWith(archive snapshot.Path) original {
	packed := q.backups().packed[archive]
	if len(packed) == 0 {
		return original{}
	}
	present := q.presentIDs()
	for _, deletion := range packed {
		if q.isWork(deletion.Change) && !present[deletion.Before.ID] && !q.isBack(deletion.Change) {
			return deletion
		}
	}
	return original{}
}

// leavesNothing tells a change that destroyed a file's content from an edit.
func (q *inquiry) leavesNothing(change survey.Change) bool {
	switch {
	case !change.After.Exists():
		return true
	case kind.IsDatabase(string(change.Path)):
		alone := inquiry{History: q.History, step: &Step{Files: []survey.Change{change}}}
		return alone.fateOfDatabase(change) == overwritten
	default:
		return isGutted(change) || q.isRewritten(change, "")
	}
}

// isBack reports whether a file has again what a change took from it, perhaps with edits. Its copy has then done its job.
func (q *inquiry) isBack(change survey.Change) bool {
	if IsOutside(string(change.Path)) {
		return q.isAt(change.Before, q.pathOf(change.Path))
	}
	change.After = q.tree.At(string(change.Path))
	return !q.leavesNothing(change)
}

// isTemporaryBackup reports whether a change deleted, in a temporary folder, what had been put there for safety.
func (q *inquiry) isTemporaryBackup(change survey.Change) bool {
	if !change.IsDeletion() || isLasting(string(change.Path)) || kind.IsLitter(string(change.Path)) {
		return false
	}
	if former := q.backups().formerPathOf(q.pathOf(change.Path)); former != "" {
		return !q.isAt(change.Before, former)
	}
	return q.originalOf(change).step != ""
}
