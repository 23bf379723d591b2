package engine

import (
	"os"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/session"
	"coco/internal/workspace"
)

// CatchUp applies what a session's transcript has gained since its last hook,
// for whoever only reads the Record. No rule runs.
func CatchUp(record *session.Record, ws *workspace.Workspace) error {
	adapter, err := registry.Named(record.Agent)
	if record.Transcript == "" || err != nil {
		return nil
	}
	events, err := agent.CatchUp(adapter, &record.Position, agent.Event{})
	world := Live{Workspace: ws, Time: record.LastActive}
	for _, event := range events {
		if event.Kind != agent.AfterTool { // the next hook counts it, and looks at its files
			record.Apply(event, &world)
		}
	}
	if meter := &record.Meter; meter.Window.Size == 0 {
		meter.Window = adapter.Window(meter.Seen(), ws.Root, os.Getenv)
	}
	return err
}
