package health

import (
	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
)

// assumption is the window that a transcript has been measured against so far.
type assumption struct {
	Size int
	// FromCall is where it began to hold with nothing to prove it.
	FromCall int
}

const assumptionSection session.Section[assumption] = "health.assumption"

// withHindsight takes back the notices about a window that a transcript goes on to run past.
// A transcript may not say which window the client had, and nobody was really given them.
func withHindsight(step *engine.Step, window agent.Window) {
	record := step.Record
	assumed := assumptionSection.Of(record)
	switch {
	case window.Source == agent.Inferred && window.Size > assumed.Size:
		record.DropNotices(func(notice session.Notice) bool {
			isGauge := notice.Kind == string(Advisory) || notice.Kind == string(Critical)
			return isGauge && notice.Call >= assumed.FromCall
		})
		step.Rearm(engine.AtCompaction, limitKey)
	case step.Event.Automatic:
		assumed.FromCall = record.Calls + 1 // the client compacted, so they were right
	case window.Size != assumed.Size && len(record.Notices()) > 0:
		assumed.FromCall = record.Calls + 1 // they were about another model
	}
	assumed.Size = window.Size
}
