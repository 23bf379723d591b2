package history

import (
	"errors"
	"maps"
	"slices"

	"coco/internal/snapshot"
)

// Deferred is an undo that a command could not carry out, in a form that can be stored.
type Deferred struct {
	// IDs are those of the steps and the hunks, so that what the agent does meanwhile is not taken for them.
	IDs    []string        `json:"ids"`
	Paths  []snapshot.Path `json:"paths,omitempty"`
	Turn   bool            `json:"turn,omitempty"`
	Unsure bool            `json:"unsure,omitempty"`
}

// Defer pins a selection to the step that it has picked.
func (s Selection) Defer(anchor Listed) Deferred {
	deferred := Deferred{IDs: s.ids(anchor), Turn: s.Turn, Unsure: s.Unsure}
	for _, name := range s.Paths {
		deferred.Paths = append(deferred.Paths, snapshot.Path(name))
	}
	return deferred
}

// UndoConfined carries out a deferred undo, but leaves git's state alone, and every path that mayWrite refuses.
func (p *Project) UndoConfined(deferred Deferred, mayWrite func(path string) bool) (Undone, error) {
	if len(deferred.IDs) == 0 || slices.ContainsFunc(deferred.IDs, func(word string) bool { return StepIn(word) == "" }) {
		return Undone{}, errors.New("it names no step")
	}
	wanted, err := p.Select(deferred.IDs)
	if err != nil {
		return Undone{}, err
	}
	wanted.Paths, wanted.Turn, wanted.Unsure, wanted.mayWrite = Strings(deferred.Paths), deferred.Turn, deferred.Unsure, mayWrite
	return p.Undo(wanted, false)
}

// HasCallUnderWay reports whether a hook is due, at the end of some agent's call.
func (h *History) HasCallUnderWay() bool {
	return len(namesAfter(h.folder, pendingDir, callPrefix)) > 0
}

const forTheUser snapshot.LeftOut = "is not for an agent's sandbox to change"

// confine takes out of a plan what UndoConfined must leave.
func (p *plan) confine(mayWrite func(path string) bool) {
	isBarred := func(name string) bool { return !mayWrite(p.names.path(snapshot.Path(name))) }
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if now, err := p.present(name); err == nil && now.Same(p.files[name]) {
			delete(p.files, name)
		} else if isBarred(name) {
			p.leave(name, forTheUser)
		}
		// A file is otherwise written in place if it has other names, and those may be anywhere.
		if version, isPlanned := p.files[name]; isPlanned {
			version.Inode = 0
			p.files[name] = version
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.folders)) {
		if isBarred(name) && p.folders[name] != p.presentFolder(name) {
			p.done.fail(name, forTheUser)
		}
		if isBarred(name) {
			delete(p.folders, name)
		}
	}
	// A folder that is moved whole may hold anything.
	for _, move := range p.renames {
		p.done.fail(string(move.To), forTheUser)
	}
	p.renames = nil
	maps.DeleteFunc(p.staging, func(name string, staging snapshot.Staging) bool { return staging == p.indexed.Staging(name) })
	if len(p.staging) > 0 || !p.git.isEmpty() {
		p.noteGap("git's staging, branches and stashes stay as they are, as they are not for an agent's sandbox to change.")
	}
	clear(p.staging)
	p.git = gitPlan{}
}

func (g gitPlan) isEmpty() bool {
	if g.hasHead || g.head != nil {
		return false
	}
	return !g.repository.exist() && g.operation == nil && len(g.refs)+len(g.stashes)+len(g.made) == 0
}
