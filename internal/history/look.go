package history

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// occasion is why a look is taken.
type occasion struct {
	// kind is that of the hook's event, and Ignored for a command.
	kind     agent.Kind
	session  string
	subAgent bool
	// ending are the calls that have just ended.
	ending []*call
	// own is the step of an undo or a restore, which is given all that changed.
	own *Step
}

func (at occasion) endsTurn() bool {
	return at.kind == agent.Prompt || at.kind == agent.TurnEnd || at.kind == agent.Interrupt
}

// look records what has changed, and returns the names for Outcome.Changed. The caller holds the lock.
func (h *History) look(at occasion) ([]string, error) {
	open, edits := h.openCalls(at.ending...), h.notedEdits()
	only := h.confinedTo(at, open)
	found, err := h.survey(edits, only)
	if err != nil {
		return nil, err
	}
	blame := &blame{History: h, at: at, found: found, open: open, only: only}
	isFirst := h.tree == nil
	var steps []*Step
	if !isFirst {
		steps = blame.steps(edits)
	}
	h.repositoryGone = false
	if err := h.commit(found, steps); err != nil {
		return nil, err
	}
	for _, e := range edits {
		_ = h.folder.Remove(e.name) // one that stays is seen to be older than its files
	}
	changed := blame.settle(steps)
	for _, step := range steps {
		if step.Discard != nil {
			err = errors.Join(err, h.tell(step.Session, h.discardNews(step)))
		}
	}
	if isFirst {
		return nil, err
	}
	return changed, err
}

func (at occasion) ends(c *call) bool { return slices.Contains(at.ending, c) }

// confinedTo lists the files of a lone call that can have changed no others, such as
// `sed -i` or a heredoc. Its end needs no look at the rest of the work tree.
func (h *History) confinedTo(at occasion, open []*call) (paths []string) {
	if len(at.ending) != 1 || !at.ending[0].shell.Confined || len(open) > 0 {
		return nil
	}
	for _, written := range at.ending[0].shell.Writes {
		paths = append(paths, agent.Absolute(string(at.ending[0].Dir), written)...)
	}
	return h.namesOf(paths)
}

// survey compares the disk with the last look, or starts over if there is none that can be used.
func (h *History) survey(edits []*edit, only []string) (*survey.Result, error) {
	options := survey.Options{
		Keep: h.keep(), Holds: h.blobs.Has, Fits: h.blobs.fits, LastIndex: h.readIndex,
		MaxFileBytes: h.settings.MaxFileBytes, MaxFiles: h.settings.MaxFiles, TrackedOnly: h.ws.IsHome(), NoGit: h.abandoned, Only: only,
	}
	if state, err := workspace.StateDir(); err == nil {
		options.Skip, _ = h.ws.Rel(state)
	}
	for _, e := range edits {
		for _, file := range e.Files {
			options.Also = append(options.Also, string(file.Path))
		}
	}
	err := h.load()
	options.Recheck = h.now.Sub(h.state.Looked) > day/2
	h.blobs.limit = max(h.settings.MaxBytes-h.state.Bytes, 1)
	if err == nil && h.tree != nil && (h.state.Keeping || !h.settings.Enabled) {
		var found *survey.Result
		if found, err = survey.Take(h.ws.Root, h.repo, h.tree, options); err == nil {
			return found, nil
		}
	}
	switch {
	case errors.Is(err, survey.ErrDamaged) && h.abandoned:
		return nil, DamageError{h.folder.Path(stateFile)}
	case errors.Is(err, survey.ErrDamaged):
		h.ws.LogError(workspace.HookError{Time: h.now, Hook: "history", Message: err.Error() + "; it starts over, and earlier steps can still be undone"})
	case err != nil:
		return nil, err
	}
	h.startOver()
	return survey.Take(h.ws.Root, h.repo, nil, options)
}

// commit stores the steps, and then the look.
func (h *History) commit(found *survey.Result, steps []*Step) error {
	was := h.state
	h.tree = found.Tree
	for _, step := range steps {
		if err := h.add(step); err != nil {
			return err
		}
	}
	h.state.setup = setup{
		Root: snapshot.Path(h.ws.Root), Repository: cmp.Or(snapshot.Path(h.ws.CommonDir), was.Repository),
		Keeping: h.settings.Enabled, Days: h.settings.Days, MaxBytes: h.settings.MaxBytes,
	}
	h.notePace()
	if !found.WorthSaving && len(steps) == 0 && h.state.setup == was.setup && h.now.Sub(was.Looked) < time.Hour {
		return nil
	}
	if found.Index != nil {
		if err := h.folder.WriteFile(found.Tree.IndexName, found.Index); err != nil {
			return err
		}
	}
	h.state.Looked = h.now
	h.state.Bytes += h.blobs.added
	h.state.Grown += h.blobs.added
	h.blobs.added = 0
	if err := h.save(); err != nil {
		return err
	}
	if old := was.Marks.IndexName; old != "" && old != found.Tree.IndexName {
		_ = h.folder.Remove(old)
	}
	return nil
}
