package hooks

import (
	"os"

	"coco/internal/brief"
	"coco/internal/engine"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/task"
)

func (h *agentHook) giveHint() {
	if !h.settings.Brief.PickUp || os.Getenv(brief.GivenVariable) != "" {
		return
	}
	h.later(func() (engine.Text, error) {
		user, model := h.siteWithin(briefBudget).Tasks().Hint()
		if user == "" {
			return engine.Text{}, nil
		}
		return engine.Text{User: "coco: " + user, Model: "coco: " + model}, nil
	})
}

// pickUp gives a session that has no task the one that its prompt asks for, and reports whether it does ask.
func (h *agentHook) pickUp() bool {
	if h.state.Edits > 0 || h.event.Machine {
		return false
	}
	typed := prompt.Read(h.event.Prompt)
	switch {
	case typed.From != "": // `coco resume --in` began the session, and the prompt is the brief
		h.later(func() (engine.Text, error) {
			resumption, err := h.siteWithin(briefBudget).Tasks().Resume(typed.From, false)
			if err != nil {
				return engine.Text{}, nil // a brief from elsewhere, pasted by hand
			}
			return engine.Text{}, h.takeOver(resumption)
		})
	case h.settings.Brief.PickUp && typed.Continues() && !typed.Resumes() && h.state.Task() == "" && !h.state.Inherited:
		h.later(func() (engine.Text, error) {
			resumption := h.siteWithin(briefBudget).Tasks().PickUp()
			if resumption == nil {
				return engine.Text{}, nil
			}
			text := engine.Text{User: handedOn(resumption.Story.Talk.Task().Request), Model: resumption.Text(brief.PickingUp, h.adapter.Fits)}
			return text, h.takeOver(resumption)
		})
	default:
		return false
	}
	return true
}

func (h *agentHook) takeOver(resumption *task.Resumption) error {
	return h.sessions.Update(h.state.ID, func(state *session.Record) { state.Resume(resumption.Session, resumption.Story) })
}
