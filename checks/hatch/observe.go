package hatch

import (
	"path/filepath"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/workspace"
)

// Observe takes in an event that has been applied to the session.
func (s Subject) Observe(event agent.Event) {
	opensTurn := event.Kind == agent.Prompt || (event.Kind == agent.SessionStart && event.Start == agent.Resumed)
	if !opensTurn && event.Kind != agent.AfterTool && event.Kind != agent.Interrupt {
		return
	}
	t := s.tracker()
	t.noteRuns(event)
	if event.Kind == agent.AfterTool {
		for _, c := range event.Calls {
			t.noteFiles(c, event)
		}
	}
	switch {
	case event.SubAgent:
		t.lastHelper = t.now
		return
	case opensTurn:
		t.lookAtAll(promptBudget)
		t.eventful = true
	default:
		t.lookAtSome()
	}
	t.lastEvent = t.now
	for _, c := range event.Calls {
		if c.Outcome == agent.Succeeded || c.Outcome == agent.Failed {
			s.record(t.trail, c)
			t.eventful = t.eventful || c.Outcome == agent.Failed || t.count == rateFrom || t.repeats(len(t.calls)-1) == repeatLimit ||
				c.Kind == agent.Delegate || // its edits count towards the scope
				strings.Contains(c.Command, "coco ") // it may have set a scope or recorded a hypothesis
		}
	}
}

func (s Subject) tracker() *tracker {
	return &tracker{
		ws: s.Workspace, trail: trailSection.Of(s.Session), files: filesSection.Of(s.Session),
		turn: s.Session.Turns, now: time.Now().UnixMilli(), hasher: hasher{budget: callBudget},
	}
}

func (t *tracker) noteFiles(c agent.Call, event agent.Event) {
	if c.Outcome != agent.Succeeded {
		return
	}
	paths := c.Paths
	if c.Kind == agent.Shell {
		paths = nil
		for _, name := range shownBy(c.Command) {
			if !filepath.IsAbs(name) {
				name = filepath.Join(event.Dir, name)
			}
			paths = append(paths, name)
		}
	}
	for _, path := range paths {
		switch name, inside := t.ws.Rel(path); {
		case !inside || strings.HasPrefix(name, ".git/"):
		case workspace.IsBookkeeping(name):
			t.eventful = t.eventful || c.Kind == agent.Edit
		case c.Kind == agent.Edit:
			t.wrote(name, event.SubAgent)
		case !event.SubAgent:
			t.read(name)
		}
	}
}
