package hooks

import (
	"encoding/json"
	"errors"

	"coco/checks/hatch"
	"coco/internal/engine"
	"coco/internal/errand"
	"coco/internal/session"
	"coco/recovery"
)

// observeErrands has this hook finish what commands could not write from the agent's sandbox.
func observeErrands(h *agentHook) error {
	for _, left := range errand.Take(h.ws) {
		h.later(func() (engine.Text, error) { return h.runErrand(left) })
	}
	return nil
}

func (h *agentHook) runErrand(left errand.Errand) (engine.Text, error) {
	record, err := h.sessions.Load(left.Session)
	switch {
	case left.Kind == errand.Checkpoint:
		return h.finishCheckpoint(left, record)
	case left.Kind == errand.Undo:
		return h.finishUndo(left)
	case record == nil:
	case left.Kind == errand.Scope:
		err = updateWith(h.sessions, left, hatch.SetScope)
	case left.Kind == errand.Assessment:
		err = updateWith(h.sessions, left, func(record *session.Record, assessment hatch.Assessment) {
			hatch.Remember(record, assessment, h.now)
		})
	case left.Kind == errand.Resume:
		err = h.finishResume(left, record)
	}
	return engine.Text{}, err
}

func updateWith[T any](sessions session.Store, left errand.Errand, change func(*session.Record, T)) error {
	var details T
	if err := json.Unmarshal(left.Details, &details); err != nil {
		return err
	}
	return sessions.Update(left.Session, func(record *session.Record) { change(record, details) })
}

func (h *agentHook) finishCheckpoint(left errand.Errand, record *session.Record) (engine.Text, error) {
	var options recovery.Options
	if err := json.Unmarshal(left.Details, &options); err != nil {
		return engine.Text{}, err
	}
	site := h.snapshotSite()
	site.Session = record
	return checkpointNotice(site, options)
}

// finishResume takes the story from the store, since the errand only names it.
func (h *agentHook) finishResume(left errand.Errand, record *session.Record) error {
	var from string
	if err := json.Unmarshal(left.Details, &from); err != nil {
		return err
	}
	site := h.siteWithin(briefBudget)
	site.Session = record
	resumption, err := site.Tasks().Resume(from, true)
	if err != nil || resumption.Brief == "" {
		return err
	}
	return errors.Join(resumption.Fault, h.sessions.Update(record.ID, func(record *session.Record) {
		record.Resume(resumption.Session, resumption.Story)
	}))
}
