package history

import (
	"slices"
	"sync"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
)

// backups knows what a session has lately destroyed or moved aside. Work that has a copy goes without a
// notice, so the notice is due when the copy goes too, although the agent made it or it lies in a temporary folder.
type backups struct {
	// movedTo are the places to which something from outside the project was moved.
	movedTo []string
	// replaced has, for each content, the changes that took it from a file, newest first.
	replaced map[string][]original
}

// original is a change in an earlier step, and is zero for none.
type original struct {
	survey.Change
	step *Step
}

// backupsOf reads a session's last few steps when they are first asked for.
func (h *History) backupsOf(session string) func() backups {
	const maxStepBytes = 1 << 20 // a hook has no time for a larger one at each removal
	return sync.OnceValue(func() backups {
		found := backups{replaced: map[string][]original{}}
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
			b.replaced[id] = append(b.replaced[id], original{change, step})
		}
	}
	for _, move := range step.Moves {
		if from := string(move.From); IsOutside(from) && isLasting(from) && !kind.InToolFolder(from) {
			b.movedTo = append(b.movedTo, place.names.path(move.To))
		}
	}
}

// liesAt reports whether a path is, holds or is part of what was moved aside.
func (b backups) liesAt(path string) bool {
	return slices.ContainsFunc(b.movedTo, func(to string) bool { return kind.Within(path, to) || kind.Within(to, path) })
}

// originalOf finds the step that destroyed the work of which a file was a copy.
func (q *inquiry) originalOf(backup survey.Change) original {
	for _, last := range q.backups().replaced[backup.Before.ID] {
		if last.Path == backup.Path {
			continue
		}
		// The newest decides. If the work was put back and then edited, the copy has done its job.
		if q.isWork(last.Change) && q.leavesNothing(last) {
			return last
		}
		break
	}
	return original{}
}

// leavesNothing tells a change that destroyed a file's content from an edit.
func (q *inquiry) leavesNothing(earlier original) bool {
	switch {
	case !earlier.After.Exists():
		return true
	case kind.IsDatabase(string(earlier.Path)):
		then := inquiry{History: q.History, step: earlier.step}
		return then.fateOfDatabase(earlier.Change) == overwritten
	default:
		return isGutted(earlier.Change) || q.isRewritten(earlier.Change, "")
	}
}

// isTemporaryBackup reports whether a change deleted, in a temporary folder, what had been put there for safety.
func (q *inquiry) isTemporaryBackup(change survey.Change) bool {
	if !change.IsDeletion() || isLasting(string(change.Path)) || kind.IsLitter(string(change.Path)) {
		return false
	}
	return q.backups().liesAt(q.pathOf(change.Path)) || q.originalOf(change).step != nil
}
