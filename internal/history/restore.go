package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Moment is a point in a history.
type Moment struct {
	// ID names a step, and Before says on which side of it the moment lies.
	ID     string
	Before bool
	// Session, if set, limits a restore to the files that its agent has changed since.
	Session string
}

// MomentAt is the moment that an id alone stands for: just after the step, but
// just before one that discarded work or only deleted, since nobody asks for what that left.
func (h *History) MomentAt(id string, paths []string) (Moment, error) {
	if !h.state.hasStep(id) && id == h.LastID() {
		return Moment{ID: id}, nil
	}
	step, err := h.step(id)
	if err != nil {
		return Moment{}, err
	}
	wanted := Selection{Paths: paths}
	changes := slices.DeleteFunc(slices.Clone(step.Files), func(c survey.Change) bool { return !wanted.covers(string(c.Path)) || isNobodysWork(c) })
	onlyDeleted := len(changes) > 0 && !slices.ContainsFunc(changes, func(c survey.Change) bool { return c.After.Exists() })
	return Moment{ID: id, Before: step.Discard != nil || onlyDeleted}, nil
}

// MomentBefore is the moment before a session's first step in a turn or a call, or in any later one.
func (h *History) MomentBefore(sessionID string, turn, call int) (Moment, error) {
	moment := Moment{Before: true, Session: sessionID}
	for step, err := range h.newestFirst(0) {
		if err != nil {
			return moment, err
		}
		if step.By != ByAgent || step.Session != sessionID {
			continue
		}
		if step.Turn < turn || step.Call < call {
			break
		}
		moment.ID = step.ID
	}
	if moment.ID == "" {
		return moment, errors.New("the history has no change by that session since then; `coco history` lists those that it has")
	}
	return moment, nil
}

// past is how a work tree differed at some moment from its last look.
type past struct {
	files   versions
	staging map[string]snapshot.Staging
	folders []survey.FolderChange
	head    git.Head
}

func (h *History) walkBack(moment Moment, paths []string) (past, error) {
	was := past{files: versions{}, staging: map[string]snapshot.Staging{}, head: h.tree.Head}
	_, oldest, _ := splitID(moment.ID)
	if !moment.Before {
		oldest++
	}
	if oldest < h.state.Unbroken {
		return was, fmt.Errorf("the history has a gap after step %s, from when it was switched off or damaged; `coco undo %[1]s` and `coco diff %[1]s` still work", moment.ID)
	}
	wanted := Selection{Paths: paths}
	ofSession := map[string]bool{}
	for step, err := range h.newestFirst(oldest) {
		if err != nil {
			return was, err
		}
		was.head = step.From
		for _, change := range step.Files {
			was.files[string(change.Path)] = change.Before
			ofSession[string(change.Path)] = ofSession[string(change.Path)] || (step.By == ByAgent && step.Session == moment.Session)
		}
		for _, change := range step.Staging {
			was.staging[string(change.Path)] = change.Before
		}
		for _, change := range step.Folders {
			if wanted.covers(string(change.Path)) && change.After != 0 && moment.Session == "" {
				was.folders = append(was.folders, change)
			}
		}
	}
	isUnwanted := func(path string) bool { return !wanted.covers(path) || (moment.Session != "" && !ofSession[path]) }
	maps.DeleteFunc(was.files, func(path string, _ survey.Version) bool { return isUnwanted(path) })
	maps.DeleteFunc(was.staging, func(path string, _ snapshot.Staging) bool { return isUnwanted(path) })
	return was, nil
}

// Restore makes files as they were at a moment, and their staging too if HEAD has not moved.
func (h *History) Restore(moment Moment, paths []string, dryRun bool) (Rewritten, error) {
	own := &Step{Author: Author{By: ByRestore, Summary: "coco restore " + moment.ID}}
	return h.rewrite(own, dryRun, func(p *plan) error {
		was, err := h.walkBack(moment, paths)
		if err != nil {
			return err
		}
		held := slices.Collect(maps.Keys(was.files))
		for path := range h.tree.All() {
			held = append(held, path)
		}
		if err := checkHeld(moment.ID, paths, held); err != nil {
			return err
		}
		p.files, p.folders = was.files, was.folders
		// Logs and coco's own notes go on, unless they are asked for.
		maps.DeleteFunc(p.files, func(path string, version survey.Version) bool {
			now := h.tree.At(path)
			return len(paths) == 0 && now.Exists() && isNobodysWork(survey.Change{Path: snapshot.Path(path), Before: version, After: now})
		})
		if was.head.Commit == h.tree.Head.Commit {
			p.staging = was.staging
		} else {
			p.done.Head = &was.head
		}
		return nil
	})
}
