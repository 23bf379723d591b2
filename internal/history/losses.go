package history

import (
	"slices"
	"time"

	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const maxLosses, maxLostFiles = 10, 200

// Loss is a discard that has not been undone.
type Loss struct {
	// Step discarded the files, and undoing Undo brings them back.
	Step    string    `json:"step"`
	Undo    string    `json:"undo"`
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Summary string    `json:"summary"`
	// Count is the number of files, of which Files has the first.
	Count int        `json:"count"`
	Files []LostFile `json:"files"`
}

// LostFile is a path and the id of the bytes that it lost.
type LostFile struct {
	Path snapshot.Path `json:"path"`
	ID   string        `json:"id,omitempty"`
}

// Paths names the files that are still lost.
func (l Loss) Paths() []string {
	paths := make([]string, len(l.Files))
	for i, file := range l.Files {
		paths[i] = string(file.Path)
	}
	return paths
}

// trackLosses notes what a step discarded, and forgets what it brought back.
func (h *History) trackLosses(step *Step) {
	var open []Loss
	for _, loss := range h.state.Losses {
		left := slices.DeleteFunc(slices.Clone(loss.Files), func(file LostFile) bool {
			change, changed := step.change(file.Path)
			return changed && change.After.Exists() && (change.After.ID == file.ID || step.By == ByUndo || step.By == ByRestore)
		})
		loss.Count -= len(loss.Files) - len(left)
		loss.Files = left
		if len(left) > 0 && !slices.Contains(step.Undoes, loss.Undo) {
			open = append(open, loss)
		}
	}
	if discard := step.Discard; discard != nil && discard.Undo != "" {
		loss := Loss{Step: step.ID, Undo: discard.Undo, Time: step.Time, Session: step.Session, Summary: step.Describe(80), Count: len(discard.Files)}
		for _, path := range discard.Files[:min(len(discard.Files), maxLostFiles)] {
			change, _ := step.change(path)
			loss.Files = append(loss.Files, LostFile{path, change.Before.ID})
		}
		open = append(open, loss)
	}
	h.state.Losses = session.Latest(open, maxLosses)
}

// Losses lists the discards that have not been undone, newest first: a session's
// own in and near a work tree, and anyone's of the last day in it.
func Losses(ws *workspace.Workspace, settings config.History, sessionID string, now time.Time) (losses []Loss) {
	if !settings.Enabled {
		return nil
	}
	if h, err := Find(ws, settings, now); err == nil && slices.ContainsFunc(h.openCalls(), (*call).needsLook) {
		_ = h.Refresh() // the last look will do
	}
	for _, other := range allStored() {
		for _, loss := range slices.Backward(other.Losses) {
			isOwn := loss.Session == sessionID && now.Sub(loss.Time) <= time.Duration(settings.Days)*day && other.isNear(ws)
			if isOwn || (string(other.Root) == ws.Root && now.Sub(loss.Time) <= day) {
				losses = append(losses, loss)
			}
		}
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return b.Time.Compare(a.Time) })
	return losses
}

// needsLook recognises a command that deleted the hook entries, or that the client did not outlive.
func (c *call) needsLook() bool {
	return len(c.Found) == 0 && (c.shell.Destroys || time.Since(c.Began) > clock.Moments(runningFor))
}
