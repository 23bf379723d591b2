package history

import (
	"os"
	"slices"

	"coco/internal/agent"
	"coco/internal/shell"
)

// Concern is what an event means to the history.
type Concern struct {
	event agent.Event
	// edits are the calls of edit tools, and writers the others that may write.
	edits, writers []agent.Call
}

// ConcernOf returns nil for an event that needs nothing of the history, such as one of calls that only look.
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
	switch {
	case tool.Kind == agent.Edit && len(tool.Paths) > 0:
		c.edits = append(c.edits, tool)
	case tool.MayWrite():
		c.writers = append(c.writers, tool)
	}
}

// IsKnownToDestroy reports whether the event announces a call that is known to destroy work.
func (c *Concern) IsKnownToDestroy() bool {
	return c.event.Kind == agent.BeforeTool && slices.ContainsFunc(c.writers, func(tool agent.Call) bool { return tool.Parsed().Destroys })
}

// endangersMuch reports whether a target is one that a call removes, or is more than the ordinary deadline can hold.
func endangersMuch(t target) bool {
	const largeBytes = 8 << 20
	if t.Use == shell.Mentioned || t.Use == shell.Moved {
		return false
	}
	info, err := os.Lstat(string(t.Path))
	return err == nil && (t.Use == shell.Removed || info.IsDir() || info.Size() > largeBytes)
}

func neverRan(tool agent.Call) bool {
	return tool.Outcome == agent.Refused || tool.Outcome == agent.Cancelled
}
