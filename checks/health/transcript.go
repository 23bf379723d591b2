package health

import (
	"io"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/session"
)

// Replay is a session's meter rebuilt from its transcript alone.
type Replay struct {
	agent.Streamed
	SessionID string
	Meter     session.Meter
	// SubAgent is set for a sub-agent's own transcript.
	SubAgent bool
}

// ReplayTranscript reads a whole transcript. env stands in for the client's
// environment, which a transcript does not record.
func ReplayTranscript(transcript io.Reader, projectDir string, env agent.Env) (Replay, error) {
	return replayWith(transcript, projectDir, env, agent.RowsOnly, func(agent.Line) {})
}

func replayWith(transcript io.Reader, projectDir string, env agent.Env, detail agent.Detail, also func(agent.Line)) (Replay, error) {
	// A sub-agent's rows count only in a file that has no others.
	var main, sub replayed
	streamed, err := registry.Stream(transcript, detail, func(line agent.Line) {
		if line.Row.SubAgent {
			sub.add(line)
		} else {
			main.add(line)
		}
		also(line)
	})
	replay := Replay{Streamed: streamed, SessionID: main.sessionID, Meter: main.meter}
	if !main.meter.Measured && sub.meter.Measured {
		replay.SessionID, replay.Meter, replay.SubAgent = sub.sessionID, sub.meter, true
	}
	if streamed.Adapter != nil {
		replay.Meter.Window = streamed.Adapter.Window(replay.Meter.Seen(), projectDir, env)
	}
	return replay, err
}

type replayed struct {
	sessionID string
	meter     session.Meter
	requests  int // stands in for tool calls: nearly every request ends in one
}

func (r *replayed) add(line agent.Line) {
	if line.Row.SessionID != "" {
		r.sessionID = line.Row.SessionID
	}
	if line.Row.Compaction {
		r.meter.Compact()
	}
	if line.Row.Tokens > 0 && line.Row.Tokens != r.meter.Tokens {
		r.requests++
	}
	r.meter.Observe(line.Row.Usage, r.requests)
}
