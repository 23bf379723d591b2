package health

import (
	"coco/internal/engine"
	"coco/internal/history"
)

// isInHistory reports whether the history has been keeping the agent's changes, with none left out.
func isInHistory(step *engine.Step) bool {
	settings := step.Settings.History
	if !settings.Enabled || step.Record.Edits == 0 {
		return false
	}
	kept, err := history.Find(step.World.WorkTree(), settings, step.World.Now())
	if err != nil {
		return false
	}
	state, err := kept.Health()
	if err != nil {
		return false
	}
	return state.Sparing == "" && !state.Full && len(state.LeftOut) == 0
}
