package history

import (
	"maps"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Ahead runs once a plan is known to change something, and before it does. It is given the edits, and returns the id of
// the snapshot that it takes. It may clear the From of an edit, whose file then stays as it is.
type Ahead func(edits []snapshot.Edit) (snapshotID string, err error)

// announce lets the command take its snapshot, moves aside what is in the way, and stores the plan as a step.
func (a application) announce(p *plan) (err error) {
	if p.own.Snapshot, err = a.ahead(p.edits); err != nil {
		return err
	}
	if err := a.moveAside(p); err != nil {
		return err
	}
	planned := p.partOfOwn()
	planned.Planned, planned.To = true, p.headToBe()
	isNew := map[string]bool{}
	for _, edit := range p.edits {
		if !areIDs(edit.To.ID) {
			continue // its bytes are known to be lost
		}
		before, err := p.present(edit.Path)
		if err != nil {
			return err
		}
		planned.Files = append(planned.Files, survey.Change{Path: snapshot.Path(edit.Path), Before: before, After: survey.Version{File: edit.To}})
		for _, folder := range snapshot.Parents(edit.Path) {
			isNew[folder] = !IsOutside(edit.Path) && p.presentFolder(folder) == 0
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isNew)) {
		if isNew[name] {
			planned.Folders = append(planned.Folders, survey.FolderChange{Path: snapshot.Path(name), After: usualFolderMode})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.staging)) {
		planned.Staging = append(planned.Staging, survey.Restaging{Path: snapshot.Path(name), Before: p.indexed.Staging(name), After: p.staging[name]})
	}
	return p.addKnown(planned)
}

// partOfOwn begins a step that comes before the plan's own.
func (p *plan) partOfOwn() *Step {
	step := &Step{Author: p.own.Author, Group: p.own.Group, Own: p.own.Own}
	step.Unfinished, step.From, step.To = true, p.tree.Head, p.tree.Head
	return step
}

// moveAside is a step of its own, as what takes the place of a moved file is then plainly new.
func (a application) moveAside(p *plan) error {
	if len(p.aside) == 0 {
		return nil
	}
	planned, moved := p.partOfOwn(), p.partOfOwn()
	planned.Planned = true
	for _, name := range p.aside {
		planned.Moves = append(planned.Moves, survey.Move{From: snapshot.Path(name), To: p.names.of(AsidePath(p.ws, p.own.Snapshot, name))})
	}
	if err := p.addKnown(planned); err != nil {
		return err
	}
	mover := &plan{History: p.History, own: moved}
	for _, move := range planned.Moves {
		mover.rename(move)
	}
	p.done.Failed = append(p.done.Failed, mover.done.Failed...)
	own := &ownWork{step: moved, call: new(call), written: setOf(p.aside)}
	_, err := p.look(occasion{byCommand: true, group: moved.Group, own: own})
	return err
}
