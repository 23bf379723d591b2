package history

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Own is what a step of one of coco's own commands has besides its changes.
type Own struct {
	// Snapshot is the id of a checkpoint, and for any other step that of the snapshot which was taken first.
	Snapshot string `json:"snapshot,omitempty"`
	// Source is the step or the snapshot that a restore took its files from.
	Source string `json:"source,omitempty"`
	// Planned is set for a step that says what is about to be done, so that a kill cannot hide it.
	// It is in no list, and the step that follows it says what was really done.
	Planned bool `json:"planned,omitempty"`
	// Unfinished is set if the command had more to do after it.
	Unfinished bool `json:"unfinished,omitempty"`
	// Follows is the step before it among those of the operations.
	Follows string `json:"follows,omitempty"`
	// Subject is that of a commit, and KeptStaged the staged paths that it leaves out.
	Subject    string          `json:"subject,omitempty"`
	KeptStaged []snapshot.Path `json:"kept_staged,omitempty"`
}

// Operation is a commit or a restore of coco's. It has several steps if it moved files aside, or was taken up again after a kill.
type Operation struct {
	Place *History
	// Latest is its newest step, and First its oldest.
	Latest, First *Step
	// IsUndoing is set if an undo of it has begun.
	IsUndoing bool

	steps []*Step // newest first
}

// IsInterrupted reports whether it, or an undo of it, stopped halfway.
func (op *Operation) IsInterrupted() bool { return op.IsUndoing || op.Latest.Unfinished }

// linkOperation puts a step at the end of the chain that leads back through the operations and their undoing.
func (h *History) linkOperation(step *Step) {
	if step.By == ByRestore || step.By == ByCommit || (step.By == ByUndo && step.Snapshot != "") {
		step.Follows, h.state.LastOwn = h.state.LastOwn, step.ID
	}
}

// LastOperation finds a work tree's latest commit or restore. It is nil if there is none, or that has been undone.
func (a *Archive) LastOperation(ws *workspace.Workspace) (*Operation, error) {
	var latest *Operation
	for _, h := range a.withOperations(ws) {
		op, err := h.lastOperation()
		if err != nil {
			return nil, err
		}
		if op != nil && (latest == nil || op.Latest.Order > latest.Latest.Order) {
			latest = op
		}
	}
	if latest == nil {
		return nil, nil
	}
	for one, err := range latest.Place.listed(latest.Latest.number()) {
		if err == nil && one.ID == latest.Latest.ID && one.UndoneBy != "" {
			return nil, nil
		}
	}
	return latest, nil
}

// MayBeInterrupted is a quick test, which reads one step at most of each history.
func (a *Archive) MayBeInterrupted(ws *workspace.Workspace) bool {
	return slices.ContainsFunc(a.withOperations(ws), func(h *History) bool {
		step, err := h.step(h.state.LastOwn)
		return err == nil && step.Unfinished
	})
}

// withOperations opens those of a work tree's history and its annex that have had an operation.
func (a *Archive) withOperations(ws *workspace.Workspace) (found []*History) {
	if !ws.InGit() {
		return nil
	}
	main, _ := a.openAt(ws.Key(), ws) // the annex serves without it
	annex, _ := a.openAnnex(annexOf(ws), ws)
	for _, h := range []*History{main, annex} {
		if h == nil {
			continue
		}
		if h.state, _ = peek(h.dir); h.state.LastOwn != "" {
			found = append(found, h)
		}
	}
	return found
}

func (h *History) lastOperation() (*Operation, error) {
	op := &Operation{Place: h}
	var later *Step
	for id := h.state.LastOwn; h.state.hasStep(id); id = later.Follows {
		step, err := h.step(id)
		if err != nil && op.Latest != nil {
			break // it is most likely an earlier operation's, and must not block this one
		} else if err != nil {
			return nil, err
		}
		if later != nil && step.number() >= later.number() {
			return nil, DamageError{h.folder.Path(stepsDir + "/" + later.ID)}
		}
		if op.Latest != nil && step.Group != op.Latest.Group {
			break
		}
		wasCarriedOut := step.Planned && later != nil && !later.Planned && later.Snapshot == step.Snapshot
		switch {
		case step.By == ByUndo:
			op.IsUndoing = op.IsUndoing || (later == nil && step.Unfinished)
		case !wasCarriedOut:
			op.Latest, op.First, op.steps = cmp.Or(op.Latest, step), step, append(op.steps, step)
		}
		later = step
	}
	if op.Latest == nil {
		return nil, nil
	}
	return op, nil
}

// File adds the step of a checkpoint or a commit, whose maker says what it changed. earlier has the bytes that it
// replaced, and may be nil. File returns the id by which `coco undo` knows the step, if it does.
func (h *History) File(step *Step, earlier snapshot.Source) (id string, err error) {
	step.Group = cmp.Or(step.Group, digest(h.archive.Clock().UnixNano(), step.Summary))
	err = h.exclusively(func() error {
		if _, err := h.look(occasion{byCommand: true, group: step.Group}); err != nil {
			return err
		}
		if earlier != nil {
			if err := h.takeInEarlier(step, earlier); err != nil {
				return err
			}
		}
		if err := h.addKnown(step); err != nil || step.Unfinished {
			return err
		}
		return h.trimAnnex()
	})
	return h.shownID(step), err
}

func (h *History) takeInEarlier(step *Step, earlier snapshot.Source) error {
	lacking := map[string]bool{}
	for _, change := range step.Files {
		if change.Before.Exists() && !h.blobs.Has(change.Before.ID) {
			lacking[change.Before.ID] = true
		}
	}
	h.blobs.LiftLimits()
	return earlier(slices.Sorted(maps.Keys(lacking)), func(_ int, content io.Reader) error {
		data, err := io.ReadAll(content)
		if err == nil {
			_, err = h.blobs.PutBytes(h.tree.Conventions, data)
		}
		return err
	})
}

// addKnown commits a step that no look has found. The caller holds the lock, and has looked.
func (h *History) addKnown(step *Step) error {
	step.Time, step.Order = cmp.Or(step.Time, h.now), h.archive.Clock().UnixNano()
	survey.Sort(step.Files)
	if err := h.add(step, nil); err != nil {
		return err
	}
	return h.save()
}

// Withdraw takes back a planned step of which nothing was done, so that the operation before it is the latest again.
func (h *History) Withdraw(planned *Step) error {
	return h.exclusively(func() error {
		if err := h.load(); err != nil || h.state.LastOwn != planned.ID {
			return err
		}
		h.state.LastOwn = planned.Follows
		return h.save()
	})
}

// NoteCheckpoint names the present moment in a work tree's history. It does nothing where there is none, or that is switched off.
func (a *Archive) NoteCheckpoint(ctx context.Context, ws *workspace.Workspace, step *Step) error {
	h, err := a.Find(ws)
	if errors.Is(err, ErrNone) || (err == nil && !h.settings.Enabled) {
		return nil
	} else if err != nil {
		return err
	}
	defer h.folder.Close()
	h.within(ctx)
	step.By = ByCheckpoint
	_, err = h.File(step, nil)
	return err
}
