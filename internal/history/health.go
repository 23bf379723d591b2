package history

import (
	"errors"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Health is how a history is doing.
type Health struct {
	Steps int
	Bytes int64
	// Sparing is why not every call gets a step, or "".
	Sparing string
	// Full is set when nothing more is stored, because the disk is nearly full.
	Full    bool
	LeftOut []snapshot.Failure
}

// Health takes no look, and changes nothing.
func (h *History) Health() (Health, error) {
	health := Health{Sparing: h.sparing(day), Full: spareBytes(h.dir) <= 0}
	err := h.load()
	switch {
	case errors.Is(err, survey.ErrDamaged):
		return health, DamageError{h.folder.Path(stateFile)}
	case err != nil || h.tree == nil:
		return health, err
	}
	health.Steps, health.Bytes = h.state.Last+1-h.state.First, h.state.Bytes
	health.LeftOut = h.tree.LeftOut()
	return health, nil
}
