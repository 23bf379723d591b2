package rig

import (
	"cmp"
	"slices"
	"sync"
)

const (
	freshTokens  = 10_000
	outputTokens = 50
)

// script is the model's progress through one session.
type script struct {
	mu        sync.Mutex
	main, sub track
	requests  Requests
}

// track is one agent's remaining steps, and how full its context last was.
type track struct {
	steps  []Step
	tokens int
}

func (t *track) next() Step {
	step := Step{Text: "done"}
	if len(t.steps) > 0 {
		step, t.steps = t.steps[0], t.steps[1:]
	}
	t.tokens = cmp.Or(step.Tokens, t.tokens, freshTokens)
	step.Tokens = t.tokens
	return step
}

// answer records a request and chooses the step that answers it.
func (s *script) answer(r Request) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	switch r.Kind {
	case Turn:
		return s.main.next()
	case SubAgent:
		return s.sub.next()
	case Compaction:
		s.main.tokens = 0
		return Step{Text: summary, Tokens: freshTokens}
	default:
		// One object that satisfies each of the clients' side questions.
		return Step{Text: `{"title":"Scripted","reasoning":"","next_speaker":"user"}`, Tokens: 10}
	}
}

func (s *script) received() Requests {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *script) unplayed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.main.steps) + len(s.sub.steps)
}
