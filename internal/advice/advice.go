// Package advice picks the one most pressing command for the status screen.
package advice

// Facts is what the choice is made from.
type Facts struct {
	InGit       bool
	Interrupted bool // a commit, restore or undo did not finish
	// WayBack is the command that brings back lost files, or "". With Wiped,
	// no later work competes with it.
	WayBack string
	Wiped   bool
	// Undo is the command that reverses a discard, or "". It has later work than any checkpoint.
	Undo string

	Advisory, Critical bool // how full the context is
	SavedSinceActive   bool // the session has done nothing since it was saved
	HasCheckpoint      bool
	Over               bool // the session has ended, so its context no longer matters
	Degraded           bool // hatch has something to say

	SeesSessions bool
	TaskWaiting  bool // one was saved, and the session has none
	OthersInNeed bool // another session waits for its user
	// Rule is the first finding about the session files, and Settles the command for it.
	Rule, Settles string
}

// Step is a command and the reason for it. The zero Step is nothing to do.
type Step struct {
	Command, Why string
}

// Next returns the step.
func Next(facts Facts) Step {
	switch {
	case facts.Interrupted:
		return Step{"coco recover", "says how to finish what was interrupted"}
	case facts.Undo != "" && (facts.Wiped || !facts.Critical):
		return Step{facts.Undo, "brings back the discarded work, if you want it"}
	case facts.WayBack != "" && (facts.Wiped || !facts.Critical):
		return Step{facts.WayBack, "brings back what is missing"}
	case facts.Critical && facts.Over:
		return Step{"coco resume", "prints the task, for a new session to carry on"}
	case facts.Critical && !facts.InGit:
		return Step{"/compact", "in the agent; the task comes back"}
	case facts.Critical && facts.SavedSinceActive:
		return Step{"/clear", "in the agent; the work is saved, and the task comes back"}
	case facts.Critical:
		return Step{"coco recover --apply", "saves the work before the context fills"}
	case facts.Degraded:
		return Step{"coco hatch", "shows the evidence, and what corrects it"}
	case facts.Advisory && facts.InGit && !facts.HasCheckpoint:
		return Step{"coco checkpoint", "saves the work and the task"}
	case !facts.SeesSessions:
		return Step{"coco install", "adds the hooks that let coco see your sessions"}
	case facts.TaskWaiting:
		return Step{"coco resume", "prints the saved task"}
	case facts.OthersInNeed:
		return Step{"coco sessions", "shows which other session needs you"}
	case facts.Rule != "":
		return Step{facts.Settles, "settles " + facts.Rule}
	default:
		return Step{}
	}
}
