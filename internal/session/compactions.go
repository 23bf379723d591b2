package session

import (
	"time"

	"coco/internal/agent"
)

// Compaction is one time that the context was replaced by a summary.
type Compaction struct {
	Call      int       `json:"call"` // the calls that had ended by then
	Turn      int       `json:"turn"`
	Time      time.Time `json:"time,omitzero"`
	Automatic bool      `json:"automatic,omitempty"`
}

const (
	compactionsSection Section[[]Compaction] = "compactions"

	maxCompactions = 20
)

// Compactions lists the latest ones, oldest first. Meter.Compactions counts them all.
func (r *Record) Compactions() []Compaction { return *compactionsSection.Of(r) }

func (r *Record) recordCompaction(event agent.Event, now time.Time) {
	list := compactionsSection.Of(r)
	*list = Latest(append(*list, Compaction{r.Calls, r.Turns, now, event.Automatic}), maxCompactions)
}
