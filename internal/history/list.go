package history

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"coco/internal/history/survey"
	"coco/internal/text"
)

// Refresh brings the history up to the present, for a command that only reads it.
// Where the state folder cannot be written, as in a sandbox, it makes do with the last look.
func (h *History) Refresh() error {
	err := h.load()
	if errors.Is(err, survey.ErrDamaged) && !h.settings.Enabled {
		return DamageError{h.folder.Path(stateFile)}
	} else if err != nil && !errors.Is(err, survey.ErrDamaged) {
		return err
	}
	if h.settings.Enabled && (h.tree != nil || err != nil) {
		failure := h.CatchUp()
		if err = h.load(); err != nil {
			return errors.Join(DamageError{h.folder.Path(stateFile)}, failure)
		}
	}
	if h.tree == nil {
		return ErrNone
	}
	return nil
}

// Selection says which steps and files a command is about.
type Selection struct {
	// ID names a step. Without it the agent's latest that changed files is meant.
	ID string
	// Turn takes in the other steps of that step's turn.
	Turn bool
	// Paths are files and folders in the work tree; none means all.
	Paths []string
	// Session is whose step to take, and with Only no other session's will do.
	Session string
	Only    bool
}

func (s Selection) covers(path string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(wanted string) bool {
		return wanted == "." || path == wanted || strings.HasPrefix(path, wanted+"/")
	})
}

// touches reports whether a step changed a selected file. A by-product counts only when it is asked for.
func (s Selection) touches(step *Step) bool {
	return slices.ContainsFunc(step.Paths(), s.covers) ||
		(len(s.Paths) > 0 && slices.ContainsFunc(step.Files, func(c survey.Change) bool { return s.covers(string(c.Path)) }))
}

// Listed is a step as it stands now.
type Listed struct {
	*Step
	// UndoneBy is the step that reversed it, if that still stands.
	UndoneBy string
}

func (h *History) listed(oldest int) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		undoneBy := map[string]string{}
		for step, err := range h.newestFirst(oldest) {
			one := Listed{Step: step}
			if err == nil {
				one.UndoneBy = undoneBy[step.ID]
			}
			if err == nil && one.UndoneBy == "" {
				for _, id := range step.Undoes {
					undoneBy[id] = step.ID
				}
			}
			if !yield(one, err) {
				return
			}
		}
	}
}

// Steps lists the steps that changed files, newest first, up to a limit if that
// is not 0. It goes on past a damaged one, and returns its error too.
func (h *History) Steps(wanted Selection, limit int) (steps []Listed, damage error) {
	for one, err := range h.listed(0) {
		switch {
		case err != nil:
			damage = err
		case wanted.Only && one.Session != wanted.Session:
		case wanted.touches(one.Step) || (one.Discard != nil && len(wanted.Paths) == 0):
			steps = append(steps, one)
		}
		if limit > 0 && len(steps) == limit {
			break
		}
	}
	return steps, damage
}

// knows reports whether the work tree or any step has a path.
func (h *History) knows(path string) bool {
	wanted := Selection{Paths: []string{path}}
	for name := range h.tree.All() {
		if wanted.covers(name) {
			return true
		}
	}
	steps, _ := h.Steps(wanted, 1)
	return len(steps) > 0
}

// pick returns the selected steps, newest first. Without an id it passes over those that are undone.
func (h *History) pick(wanted Selection) ([]Listed, error) {
	anchor, err := h.anchor(wanted)
	if err != nil || !wanted.Turn {
		return []Listed{anchor}, err
	}
	if anchor.By != ByAgent {
		return nil, fmt.Errorf("step %s is not an agent's, so it belongs to no turn; leave out --turn", anchor.ID)
	}
	var steps []Listed
	for one, err := range h.listed(0) {
		if err != nil {
			return nil, err
		}
		if one.By != ByAgent || one.Session != anchor.Session {
			continue
		}
		if one.Turn < anchor.Turn && one.number() < anchor.number() {
			break
		}
		if one.Turn == anchor.Turn {
			steps = append(steps, one)
		}
	}
	return steps, nil
}

func (h *History) anchor(wanted Selection) (Listed, error) {
	if wanted.ID != "" {
		return h.named(wanted.ID)
	}
	// If the session has changed nothing, as after a /clear, another's step is meant.
	var others *Listed
	sessionHasSteps := false
	for one, err := range h.listed(0) {
		if err != nil {
			return Listed{}, err
		}
		if one.By != ByAgent || !wanted.touches(one.Step) {
			continue
		}
		isOwn := one.Session == wanted.Session || wanted.Session == ""
		sessionHasSteps = sessionHasSteps || isOwn
		if one.UndoneBy == "" && isOwn {
			return one, nil
		} else if one.UndoneBy == "" && others == nil {
			others = &one
		}
	}
	if others != nil && !sessionHasSteps && !wanted.Only {
		return *others, nil
	}
	if len(wanted.Paths) > 0 {
		return Listed{}, fmt.Errorf("in %s, %w", text.Paths(wanted.Paths, 3), ErrNoStep)
	}
	return Listed{}, ErrNoStep
}

// ErrNoStep means that nothing fits a Selection without an id.
var ErrNoStep = errors.New("the agent has no step that changed files and still stands; `coco history` lists all steps, and an id picks any of them")

func (h *History) named(id string) (Listed, error) {
	step, err := h.step(id)
	if err != nil {
		return Listed{}, err
	}
	for one, err := range h.listed(step.number()) {
		if err == nil && one.ID == id {
			return one, nil
		}
	}
	return Listed{Step: step}, nil
}
