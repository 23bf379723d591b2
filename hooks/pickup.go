package hooks

import (
	"os/exec"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/brief"
	"coco/internal/engine"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/recovery"
)

// limitedSection is set from a rate limit until the user has heard how to move the task.
const limitedSection session.Section[*bool] = "rate-limited"

func (m *moment) giveHint() {
	if !m.settings.Brief.PickUp {
		return
	}
	m.later(func() (engine.Text, error) {
		user, model := m.siteWithin(briefBudget).Hint()
		if user == "" {
			return engine.Text{}, nil
		}
		return engine.Text{User: "coco: " + user, Model: "coco: " + model}, nil
	})
}

// pickUp gives a session that has no task the one that its prompt asks for, and reports whether it does ask.
func (m *moment) pickUp() bool {
	if m.state.Edits > 0 || m.state.Inherited || m.event.Machine {
		return false
	}
	typed := prompt.Read(m.event.Prompt)
	switch {
	case typed.From != "": // `coco resume --in` began the session, and the prompt is the brief
		m.later(func() (engine.Text, error) {
			resumption, err := m.siteWithin(briefBudget).Resume(typed.From, false)
			if err != nil {
				return engine.Text{}, nil // a brief from elsewhere, pasted by hand
			}
			return engine.Text{}, m.takeOver(resumption)
		})
	case m.settings.Brief.PickUp && typed.Continues() && !typed.Resumes() && m.state.Task() == "":
		m.later(func() (engine.Text, error) {
			resumption := m.siteWithin(briefBudget).PickUp()
			if resumption == nil {
				return engine.Text{}, nil
			}
			text := engine.Text{User: handedOn(resumption.Story.Talk.Task().Request), Model: resumption.Text(brief.PickingUp, m.adapter.Fits)}
			return text, m.takeOver(resumption)
		})
	default:
		return false
	}
	return true
}

func (m *moment) takeOver(resumption *recovery.Resumption) error {
	return m.sessions.Update(m.state.ID, func(state *session.Record) { state.Resume(resumption.Session, resumption.Story) })
}

// followRateLimit tells the user how to move the task. A client that shows
// nothing at the failure itself shows it at their next try.
func (m *moment) followRateLimit() {
	if m.event.Cutoff == agent.RateLimited && m.settings.Brief.PickUp && m.state.Task() != "" {
		*limitedSection.Of(m.state) = new(true)
	}
	if limitedSection.IsEmpty(m.state) || *limitedSection.Of(m.state) == nil {
		return
	}
	if m.event.Kind == agent.AfterTool || (m.event.Kind == agent.TurnEnd && m.event.Cutoff == "") {
		*limitedSection.Of(m.state) = nil // the limit has passed
		m.step.Rearm(engine.Never, rateLimitKey)
		return
	}
	m.notices = append(m.notices, engine.Notice{Key: rateLimitKey, Audience: engine.User, Words: func() (engine.Text, error) {
		return engine.Text{User: "coco: A rate limit stopped the work. `coco resume --in " + m.otherAgent() + "` carries the task on in another agent."}, nil
	}})
}

const rateLimitKey = "rate-limit"

// otherAgent names an agent that this machine has, other than the session's own.
func (m *moment) otherAgent() string {
	for _, other := range registry.All() {
		if args := other.StartArgs(""); len(args) > 0 && other.Name() != m.adapter.Name() {
			if _, err := exec.LookPath(args[0]); err == nil {
				return other.Name()
			}
		}
	}
	return "AGENT"
}
