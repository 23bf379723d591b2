package history

import (
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/shell"
)

// Concern is what an event means to the history.
type Concern struct {
	event agent.Event
	// edits are the calls of edit tools, and writers the others that may write.
	edits   []agent.Call
	writers []writer
	// Destroys is set for a command that is known to destroy work.
	Destroys bool
}

// writer is a call with what it does.
type writer struct {
	agent.Call
	shell shell.Command
}

// ConcernOf returns nil for an event that needs nothing of the history, such as
// one of calls that only look. It is the only place that parses the event's commands.
func ConcernOf(event agent.Event) *Concern {
	c := &Concern{event: event}
	switch event.Kind {
	case agent.Prompt, agent.TurnEnd, agent.Interrupt:
		if !event.SubAgent {
			return c
		}
	case agent.BeforeTool, agent.AfterTool:
		for _, tool := range event.Calls {
			if !event.Batch || neverRan(tool) { // one that ran has had an event of its own
				c.add(tool)
			}
		}
	}
	if len(c.edits)+len(c.writers) == 0 {
		return nil
	}
	return c
}

func (c *Concern) add(tool agent.Call) {
	command := shell.Command{Effect: shell.Writes}
	switch {
	case tool.Kind == agent.Edit && len(tool.Paths) > 0:
		c.edits = append(c.edits, tool)
		return
	case tool.Kind == agent.Shell:
		command = shell.Parse(tool.Command)
	case tool.Kind != agent.Edit:
		command.Effect = session.EffectOf(tool)
	}
	if command.Effect != shell.Looks {
		c.writers = append(c.writers, writer{tool, command})
		c.Destroys = c.Destroys || command.Destroys
	}
}

func neverRan(tool agent.Call) bool {
	return tool.Outcome == agent.Refused || tool.Outcome == agent.Cancelled
}
