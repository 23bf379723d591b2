package hooks

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/session"
)

// heldSection holds words for the user, in a client that shows them only at some events.
const heldSection session.Section[[]string] = "held"

// takeHeld returns the held words if the event shows them. A compaction makes them stale.
func (h *agentHook) takeHeld() (words []string) {
	if heldSection.IsEmpty(h.state) || (!h.event.Reach.User && h.event.Kind != agent.Compacted) {
		return nil
	}
	held := heldSection.Of(h.state)
	words, *held = *held, nil
	return words
}

// hold keeps the latest of what the user could not be shown.
func hold(state *session.Record, words string) {
	const kept = 4
	held := heldSection.Of(state)
	if !slices.Contains(*held, words) {
		*held = session.Latest(append(*held, words), kept)
	}
}
