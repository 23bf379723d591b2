package hatch

import (
	"slices"
	"strconv"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/text"
)

const namesInNotice = 10

// Rules follow a session's trouble, and then say what it has to hear of it, in this order.
func Rules() []engine.Rule {
	return []engine.Rule{
		engine.Observer(follow), engine.Observer(followFindings),
		rule(staleFiles), rule(sameFailure), rule(stuck), rule(levelRise), rule(unverified),
	}
}

// rule asks for one kind of notice at each event that someone would hear a reply to.
func rule(find func(Subject, *engine.Step) []engine.Notice) engine.Rule {
	return func(step *engine.Step) ([]engine.Notice, error) {
		event := step.Event
		resumed := event.Kind == agent.SessionStart && event.Start == agent.Resumed
		isOccasion := resumed || event.Kind == agent.AfterTool || event.Kind == agent.Prompt || event.Kind == agent.TurnEnd
		if !step.Settings.Hatch.Enabled || !isOccasion || (!step.Reaches(engine.Model) && !step.Reaches(engine.User)) {
			return nil, nil
		}
		return find(Subject{Workspace: step.World.WorkTree(), Session: step.Record, Settings: step.Settings.Hatch, Now: step.World.Now()}, step), nil
	}
}

// toModel puts its notice into words only after the session's lock is released, as masking is slow.
func toModel(kind, key string, words func() string) engine.Notice {
	return engine.Notice{Kind: kind, Key: key, Audience: engine.Model, Words: func() (engine.Text, error) {
		return engine.Text{Model: "coco: " + words()}, nil
	}}
}

// toBoth has a line for the user too.
func toBoth(kind, key string, model, user func() string) engine.Notice {
	return engine.Notice{Kind: kind, Key: key, Audience: engine.Model, Words: func() (engine.Text, error) {
		return engine.Text{Model: "coco: " + model(), User: "coco: " + user()}, nil
	}}
}

func staleFiles(s Subject, _ *engine.Step) []engine.Notice {
	ledger := s.Session.Ledger()
	changed := slices.DeleteFunc(ledger.Stale(), func(file session.StaleFile) bool { return file.Told })
	if len(changed) == 0 || !s.Settings.Files {
		return nil
	}
	them, copies := "it", "Your copy of it is"
	if len(changed) > 1 {
		them, copies = "them", "Your copies of them are"
	}
	notice := toModel("stale-file", "", func() string {
		return text.Paths(staleNames(changed), namesInNotice) + " changed on disk since you last read or wrote " + them +
			", outside your own tool calls. " + copies + " out of date."
	})
	var names []string
	for _, file := range changed {
		names = append(names, file.Name)
	}
	notice.Given = func() { ledger.MarkTold(names) }
	return []engine.Notice{notice}
}

func sameFailure(s Subject, step *engine.Step) []engine.Notice {
	if !s.Settings.Errors || !s.Session.Eventful {
		return nil
	}
	recent := s.trail().recent()
	for _, c := range slices.Backward(recent) {
		if c.Unapplied {
			continue // the agent has read why, and sees to it
		}
		failures := recent.unresolved(c)
		notice := toModel("same-failure", "hatch-failure-"+strconv.FormatUint(uint64(c.Result), 36), func() string {
			return describeStreak(failures) + ". The attempts so far have not changed the result, so an assumption behind them may be wrong."
		})
		if len(failures) >= repeatLimit && step.IsDue(notice) {
			return []engine.Notice{notice}
		}
	}
	return nil
}
