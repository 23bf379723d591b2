package hooks

import (
	"os"

	"coco/internal/brief"
	"coco/internal/engine"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/recovery"
)

func (m *moment) giveHint() {
	if !m.settings.Brief.PickUp || os.Getenv(brief.GivenVariable) != "" {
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
