package engine

import (
	"os"

	"coco/internal/agent"
)

// windowCache spares each event the reading of the client's settings.
type windowCache struct {
	known  bool
	seen   agent.Usage
	window agent.Window
}

func (c *windowCache) of(adapter agent.Adapter, seen agent.Usage, projectDir string) agent.Window {
	seen.Tokens = 0
	if !c.known || seen != c.seen {
		*c = windowCache{true, seen, adapter.Window(seen, projectDir, os.Getenv)}
	}
	return c.window
}
