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
	kept, err := history.NewArchive(step.World.Now()).Under(step.World.WorkTree(), step.Settings).Find(step.World.WorkTree())
	if err != nil {
		return false
	}
	state, err := kept.Health()
	if err != nil {
		return false
	}
	return kept.IsOn() && state.Waiting == 0 && len(state.Lapses)+len(state.LeftOut) == 0
}
