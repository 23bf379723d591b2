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
	return replayWith(transcript, projectDir, env, func(agent.Event) {})
}

func replayWith(transcript io.Reader, projectDir string, env agent.Env, also func(agent.Event)) (replay Replay, err error) {
	requests := 0 // stands in for tool calls: nearly every request ends in one
	replay.Streamed, err = registry.Replay(transcript, func(_ agent.Adapter, event agent.Event) {
		if event.SubAgent {
			return
		}
		if event.Usage.Tokens > 0 && event.Usage.Tokens != replay.Meter.Tokens {
			requests++
		}
		replay.SessionID = event.SessionID
		replay.Meter.Take(event, requests)
		also(event)
	})
	replay.SubAgent = replay.Streamed.SubAgent
	if replay.Adapter != nil {
		replay.Meter.Window = replay.Adapter.Window(replay.Meter.Seen(), projectDir, env)
	}
	return replay, err
}
