// Package engine drives a session's Record, from hooks and from transcripts alike.
//
// Step applies one event to the Record and puts the result to each Rule. A rule may
// keep a section of its own, and returns the Notices that hold now; the engine delivers each
// once, at the first event that reaches its audience. What the Record and the
// rules may ask of the clock, the files and git comes through a World: Live for a
// hook, and for Replay one that answers "unknown".
package engine

import (
	"time"

	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
)

// World is where a session runs.
type World interface {
	session.World
	// Window is the window that the client works to.
	Window(seen agent.Usage) agent.Window
	// WorkTree is nil for a transcript, and outside git.
	WorkTree() *workspace.Workspace
	// Deadline is when git must have answered; the zero time never comes.
	Deadline() time.Time
}

// Step is an event that has been applied to its Record.
type Step struct {
	session.Facts
	Record   *session.Record
	Event    agent.Event
	World    World
	Settings *config.Settings

	due []Delivery
}

// Rule returns the notices that hold after a step. They count even with an error.
type Rule func(*Step) ([]Notice, error)

// Observer is a rule that only looks on.
func Observer(observe func(*Step)) Rule {
	return func(step *Step) ([]Notice, error) {
		observe(step)
		return nil, nil
	}
}

// Engine applies events and rules.
type Engine struct {
	Rules    []Rule
	Settings *config.Settings
	// Guard runs one rule, so that its failure or panic costs only that rule.
	Guard func(rule func() error)

	contextOnly bool // the Record follows the context's size, and none of the work
}

// Step takes in one event, and returns the notices to deliver with its reply.
// They are marked as said, so the caller must hold the session's lock.
func (e Engine) Step(record *session.Record, event agent.Event, world World) []Delivery {
	apply := record.Apply
	if e.contextOnly {
		apply = record.ApplyToContext
	}
	step := &Step{Facts: apply(event, world), Record: record, Event: event, World: world, Settings: e.Settings}
	if !event.SubAgent {
		record.Meter.Window = world.Window(record.Meter.Seen())
	}
	for _, rule := range e.Rules {
		e.Guard(func() error {
			notices, err := rule(step)
			for _, notice := range notices {
				if step.IsDue(notice) {
					step.due = append(step.due, step.deliver(notice))
				}
			}
			return err
		})
	}
	if step.Reaches(Model) {
		record.Eventful = false
	}
	return step.due
}
