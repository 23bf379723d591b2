package hooks

import (
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/engine"
	"coco/internal/program"
	"coco/internal/session"
)

// rateLimit lasts from the turn that a limit cut off until the agent works again.
type rateLimit struct {
	Holds bool `json:"holds,omitempty"`
}

const limitSection session.Section[rateLimit] = "rate-limit"

// The notice has a key of its own where it may go unseen, so that it comes again at the user's next try.
const (
	limitKey       = "rate-limit"
	unseenLimitKey = "rate-limit/unseen"
)

// followRateLimit tells the user how to move the task.
func (h *agentHook) followRateLimit() {
	if h.event.Cutoff == agent.RateLimited && h.settings.Brief.PickUp && h.state.Task() != "" {
		limitSection.Of(h.state).Holds = true
	}
	if limitSection.IsEmpty(h.state) || !limitSection.Of(h.state).Holds {
		return
	}
	if h.event.Kind == agent.AfterTool || (h.event.Kind == agent.TurnEnd && h.event.Cutoff == "") {
		limitSection.Of(h.state).Holds = false
		h.step.Rearm(engine.Never, limitKey, unseenLimitKey)
		return
	}
	notice := engine.Notice{Key: limitKey, Covers: []string{unseenLimitKey}, Audience: engine.User, Words: func() (engine.Text, error) {
		// The command comes first, where no wrapping of the line breaks it.
		return engine.Text{User: "coco: `coco resume --in " + h.otherAgent() + "` carries this task on in another agent while the rate limit lasts."}, nil
	}}
	if h.event.MayGoUnseen {
		notice.Key = unseenLimitKey
	}
	h.notices = append(h.notices, notice)
}

// otherAgent names an agent that this machine has, other than the session's own.
func (h *agentHook) otherAgent() string {
	for _, other := range registry.All() {
		args := other.StartArgs("")
		if len(args) > 0 && other.Name() != h.adapter.Name() && program.Find(args[0]) != "" {
			return other.Name()
		}
	}
	return "AGENT"
}
