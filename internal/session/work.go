package session

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/workspace"
)

// Work is how far the agent has come, as the Record has it now.
type Work struct {
	Todos  []agent.Todo `json:"todos,omitempty"`  // the open ones
	Closed []string     `json:"closed,omitempty"` // the latest finished ones
	// Aside are open items of earlier work that have not been taken up.
	Aside   []string  `json:"aside,omitempty"`
	Checks  []Check   `json:"checks,omitempty"`  // latest last
	Failing []Failure `json:"failing,omitempty"` // other commands, oldest first
	Edited  []string  `json:"edited,omitempty"`  // work-tree names, latest last
	// TurnFiles are those of Edited that the present turn has changed.
	TurnFiles []string `json:"turn_files,omitempty"`
	// Stuck is the stretch that the session is stuck in. Its Sign is "" if there is none.
	Stuck Stretch `json:"stuck,omitzero"`
}

// Work gathers the agent's to-do list, its runs and its edited files.
func (r *Record) Work() Work {
	list := todosSection.Of(r)
	work := Work{Todos: list.Todos, Closed: list.Closed, Aside: list.Aside, Checks: r.Checks(), Failing: *failingSection.Of(r)}
	work.Stuck = r.stuckOrEarlier()
	for _, edit := range r.Ledger().Edits() {
		work.Edited = append(work.Edited, edit.Name)
		if edit.Turn == r.Turns && edit.Count > 0 {
			work.TurnFiles = append(work.TurnFiles, edit.Name)
		}
	}
	return work
}

// EditedSince names the files that the agent has changed since a revision.
func (r *Record) EditedSince(revision int) []string {
	if revision == r.Revision {
		return nil
	}
	var names []string
	for _, edit := range r.Ledger().Edits() {
		if edit.Revision > revision && !workspace.IsBookkeeping(edit.Name) {
			names = append(names, edit.Name)
		}
	}
	return names
}

// setWork replaces the session's work with what another has done.
func (r *Record) setWork(work Work) {
	*todosSection.Of(r) = todos{Todos: work.Todos, Closed: work.Closed, Aside: work.Aside}
	*checksSection.Of(r), *failingSection.Of(r) = work.Checks, work.Failing
	EarlierStretchSection.Clear(r)
	if work.Stuck.Sign != "" {
		*EarlierStretchSection.Of(r) = work.Stuck
	}
	edited := editsSection.Of(r)
	edited.Files = nil
	for _, name := range work.Edited {
		edited.add(Edit{Name: name})
	}
}

// inheritWork puts an earlier session's work before this one's own. With a task
// of its own, this one only sets the earlier to-dos aside.
func (r *Record) inheritWork(earlier Work, ownTask bool) {
	own, ownEdits := r.Work(), r.Ledger().Edits()
	earlier.Todos, earlier.Aside = slices.Clone(earlier.Todos), own.Aside
	for i := range earlier.Todos {
		earlier.Todos[i].ID = "" // a new session numbers its items from 1 again
	}
	earlier.Checks = slices.DeleteFunc(slices.Clone(earlier.Checks), func(check Check) bool {
		return slices.ContainsFunc(own.Checks, func(later Check) bool { return later.Name == check.Name })
	})
	for i := range earlier.Checks {
		earlier.Checks[i].Turn, earlier.Checks[i].Call, earlier.Checks[i].Revision = 0, 0, 0
	}
	earlier.Closed = Latest(slices.Concat(earlier.Closed, own.Closed), maxClosed)
	earlier.Checks = Latest(slices.Concat(earlier.Checks, own.Checks), maxChecks)
	earlier.Failing = Latest(slices.Concat(earlier.Failing, own.Failing), maxFailures)
	if ownTask {
		earlier.Stuck = Stretch{}
	}
	r.setWork(earlier)
	list := todosSection.Of(r)
	if ownTask {
		list.setTodosAside()
	}
	list.Todos = append(list.Todos, own.Todos...)
	for _, edit := range ownEdits {
		editsSection.Of(r).add(edit)
	}
}
