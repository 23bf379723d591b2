package session

import (
	"time"

	"coco/internal/agent"
	"coco/internal/prompt"
)

// Locator turns an absolute path into a work-tree name, if it has one.
type Locator func(path string) (name string, inside bool)

// Read takes in what the transcript has gained. Call it before Apply: the rows
// are older than the event.
func (s *Record) Read(tail agent.Tail) {
	s.Cursor = tail.Cursor
	if tail.Replaced {
		s.Meter.forgetReading()
	}
	for _, row := range tail.Rows {
		if row.Compaction && s.compact() {
			s.BriefDue = AfterCompaction
		}
		s.Meter.Observe(row.Usage, s.Calls)
	}
}

// Apply takes in one event.
func (s *Record) Apply(event agent.Event, locate Locator, now time.Time) {
	if s.IsNew() {
		s.Started = now
	}
	s.LastActive = now
	if event.Kind == agent.AfterTool {
		s.recordWork(event, locate)
	}
	if event.SubAgent {
		return // its context is its own
	}
	s.Ended, s.Cleared = event.Kind == agent.SessionEnd, event.Cleared
	if event.Process != "" {
		s.Process = event.Process
	}
	s.Meter.Observe(event.Usage, s.Calls)
	switch event.Kind {
	case agent.SessionStart:
		s.Continued = false
	case agent.Prompt:
		s.Meter.consume(len([]rune(event.Prompt)))
		if !event.Machine && !prompt.Read(event.Prompt).Machine {
			s.Turns++
			s.TurnsInEpoch++
		}
	case agent.AfterTool:
		for _, call := range event.Calls {
			s.Calls++
			s.Meter.consume(call.Chars)
		}
	case agent.TurnEnd:
		s.Meter.Chars += len([]rune(event.Answer))
	case agent.Compacted:
		s.compact()
		s.BriefDue = AfterCompaction
	default:
	}
	s.hear(event, now)
}

func (s *Record) compact() (isNew bool) {
	s.TurnsInEpoch = 0
	return s.Meter.Compact()
}
