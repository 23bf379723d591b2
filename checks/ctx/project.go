package ctx

import (
	"slices"
	"time"

	"coco/internal/brief"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Project is a work tree as the ctx commands see it.
type Project struct {
	Workspace *workspace.Workspace
	Session   *session.Record // nil if none is going on
	Settings  *config.Settings
	Now       time.Time
}

// attempts are those of a stuck session, unless that check is switched off.
func (p Project) attempts() []string {
	if p.Session == nil || !p.Settings.Hatch.Enabled || !p.Settings.Hatch.Stuck {
		return nil
	}
	return p.Session.Attempts()
}

// Facts gathers the task and the session files, to which a stuck session's
// attempts add as failed hypotheses. The Change is left empty.
func (p Project) Facts() Facts {
	facts := Facts{Root: p.Workspace.Root, Now: p.Now, State: notes.ReadSessionState(p.Workspace.Root)}
	if p.Session != nil {
		facts.Task, facts.State = sessionTask(p.Session), facts.State.With(p.attempts())
	}
	facts.Task = facts.Task.orRecorded(facts.State)
	return facts
}

// FactsWithChange also asks git for the uncommitted work, or only for what is staged.
func (p Project) FactsWithChange(staged bool) (Facts, error) {
	facts := p.Facts()
	var err error
	facts.Change, _, err = ReadChange(p.Workspace, git.Open(p.Workspace), staged)
	return facts, err
}

// Touched returns the files that the session has edited.
func (p Project) Touched() []string {
	if p.Session == nil {
		return nil
	}
	return slices.DeleteFunc(p.Session.Work().Edited, func(name string) bool {
		// The notes describe this project, and may get committed.
		return workspace.IsBookkeeping(name) || session.IsOutside(name)
	})
}

// Save writes an update to the session files, with the branch and the session's
// task where they lack one. It returns the names of those that it created.
func (p Project) Save(update notes.Update) (created []string, err error) {
	if head, err := git.Open(p.Workspace).Head(); err == nil {
		update.Workspace = head.Name()
	}
	if p.Session != nil {
		update.DefaultTask = brief.Headline(p.Session.Task())
	}
	if update.Pause { // a pause has to cover them
		update.Attempts = p.attempts()
	}
	return update.Save(p.Workspace, p.Now)
}

// HasNothingToSumUp reports whether a pause would have nothing to note or to end.
func (p Project) HasNothingToSumUp() bool {
	state := p.Facts().State
	return len(state.FailedHypotheses) == 0 && state.Session.Fault == nil && !notes.IsPausePhase(state.Phase)
}
