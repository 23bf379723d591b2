package history

import (
	"slices"
	"time"

	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const maxRewrites, maxRewrittenFiles = 3, 12

// Rewrite is an undo or a restore that still stands.
type Rewrite struct {
	Step string    `json:"step"`
	By   Who       `json:"by"`
	Time time.Time `json:"time"`
	// Count is the number of files, of which Files has the first.
	Count int             `json:"count"`
	Files []snapshot.Path `json:"files"`
}

// trackRewrites notes an undo or a restore. One that only reverses another cancels it.
func (h *History) trackRewrites(step *Step) {
	if (step.By != ByUndo && step.By != ByRestore) || step.Unfinished {
		return
	}
	standing := slices.DeleteFunc(slices.Clone(h.state.Rewrites), func(earlier Rewrite) bool { return slices.Contains(step.Undoes, earlier.Step) })
	rewrite := Rewrite{Step: step.ID, By: step.By, Time: step.Time}
	for _, change := range step.Files {
		if change.Incidental {
			continue
		}
		if rewrite.Count++; rewrite.Count <= maxRewrittenFiles {
			rewrite.Files = append(rewrite.Files, change.Path)
		}
	}
	if rewrite.Count > 0 && len(standing) == len(h.state.Rewrites) {
		standing = append(standing, rewrite)
	}
	h.state.Rewrites = session.Latest(standing, maxRewrites)
}

// Rewrites lists a place's latest undos and restores since some time, oldest first.
func (a *Archive) Rewrites(ws *workspace.Workspace, since time.Time) []Rewrite {
	last, _ := peek(stored{key: ws.Key()}.dir())
	return slices.DeleteFunc(last.Rewrites, func(rewrite Rewrite) bool { return rewrite.Time.Before(since) })
}
