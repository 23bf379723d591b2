package engine

import (
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/session"
	"coco/internal/workspace"
)

// CatchUp applies what a session's transcript has gained since its last hook,
// for a command that reports on it. No rule runs, so no notice is used up.
func CatchUp(record *session.Record, ws *workspace.Workspace) error {
	adapter, err := registry.Named(record.Agent)
	if err != nil || record.Transcript == "" {
		return nil
	}
	events, err := agent.CatchUp(adapter, &record.Position, agent.Event{})
	world := &Live{Workspace: ws, Time: record.LastActive, Adapter: adapter}
	for _, event := range events {
		if event.Kind != agent.AfterTool { // the next hook counts it, and looks at its files
			record.Apply(event, world)
		}
	}
	if record.Meter.Window.Size == 0 {
		record.Meter.Window = world.Window(record.Meter.Seen())
	}
	return err
}
