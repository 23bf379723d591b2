package history

import (
	"slices"
	"time"

	"coco/internal/clock"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

const maxLosses, maxLostFiles = 10, 200

// Loss is a discard that has not been undone.
type Loss struct {
	// Step discarded the work, and undoing Undo brings it back.
	Step    string    `json:"step"`
	Undo    string    `json:"undo"`
	Unsure  bool      `json:"unsure,omitempty"`
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Summary string    `json:"summary"`
	// Count is the number of files, of which Files has the first.
	Count int        `json:"count"`
	Files []LostFile `json:"files"`
	// Besides says what else was lost, such as a branch.
	Besides string `json:"besides,omitempty"`
	// NeedsGit is set if that comes back only by a git command, which undo prints.
	NeedsGit bool `json:"needs_git,omitempty"`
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

// WayBack is the command that brings it back.
func (l Loss) WayBack() string {
	return (&Step{ID: l.Undo, Discard: &Discard{Unsure: l.Unsure}}).WayBack()
}

// trackLosses notes what a step discarded, and forgets what it brought back.
func (h *History) trackLosses(step *Step) {
	var open []Loss
	for _, loss := range h.state.Losses {
		left := slices.DeleteFunc(slices.Clone(loss.Files), func(file LostFile) bool {
			change, changed := step.change(file.Path)
			return changed && change.After.Exists() && (change.After.ID == file.ID || step.By == ByUndo || step.By == ByRestore)
		})
		isBack := len(left) == 0 && (len(loss.Files) > 0 || (slices.Contains(step.attempted, loss.Undo) && !loss.NeedsGit))
		loss.Count -= len(loss.Files) - len(left)
		loss.Files = left
		if !isBack && !slices.Contains(step.Undoes, loss.Undo) {
			open = append(open, loss)
		}
	}
	if step.Discard != nil && step.Discard.Undo != "" {
		open = append(open, lossOf(step))
	}
	h.state.Losses = session.Latest(open, maxLosses)
}

func lossOf(step *Step) Loss {
	discard := step.Discard
	loss := Loss{Step: step.ID, Undo: step.ID, Unsure: discard.Unsure, Time: step.Time, Session: step.Session, Summary: step.Describe(80), Count: len(discard.Files)}
	for _, path := range discard.Files[:min(len(discard.Files), maxLostFiles)] {
		change, _ := step.change(path)
		loss.Files = append(loss.Files, LostFile{path, change.Before.ID})
	}
	if step.DeletedRepository {
		loss.Besides = "the git repository"
	} else if len(discard.Commits) > 0 {
		loss.Besides, loss.NeedsGit = text.Count(len(discard.Commits), "commit"), step.strandsCommits()
	}
	return loss
}

// Losses lists the discards that have not been undone, newest first: a session's own
// wherever they were, and anyone's of the last day in a place or a repository inside it.
func (a *Archive) Losses(ws *workspace.Workspace, sessionID string) []Loss {
	if h, err := a.Find(ws); err == nil && h.settings.Enabled && slices.ContainsFunc(h.openCalls(), h.needsLook) {
		_, _ = h.Project() // the last look will do
	}
	return a.KnownLosses(ws, sessionID)
}

// KnownLosses is Losses as of the last look, for a hook, which takes its own.
func (a *Archive) KnownLosses(ws *workspace.Workspace, sessionID string) (losses []Loss) {
	settings := a.settingsOf(ws).History
	if !settings.Enabled {
		return nil
	}
	for _, other := range allStored() {
		isHere := string(other.Root) == ws.Root || (text.PathWithin(ws.Root, string(other.Root)) && string(other.Repository) != ws.CommonDir)
		for _, loss := range slices.Backward(other.Losses) {
			age := a.now.Sub(loss.Time)
			isOwn := loss.Session == sessionID && age <= time.Duration(settings.Days)*day
			if isOwn || (isHere && age <= day) {
				losses = append(losses, loss)
			}
		}
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return b.Time.Compare(a.Time) })
	return losses
}

// needsLook recognises a command that deleted the hook entries, or that the client did not outlive.
func (h *History) needsLook(c *call) bool {
	isOverdue := !c.Background && h.archive.Clock().Sub(c.Began) > clock.Moments(runningFor)
	return len(c.Found) == 0 && (c.Ended || c.isKnownToDestroy() || isOverdue)
}

// LatestLoss is the machine's latest discard that has not been undone, if that is of the last day.
func (a *Archive) LatestLoss() (latest Loss, isAny bool) {
	for _, h := range a.All() {
		if slices.ContainsFunc(h.openCalls(), h.needsLook) {
			_, _ = h.Project() // its last look will do
		}
	}
	for _, other := range allStored() {
		for _, loss := range other.Losses {
			if !loss.Time.Before(latest.Time) && a.now.Sub(loss.Time) <= day {
				latest, isAny = loss, true
			}
		}
	}
	return latest, isAny
}
