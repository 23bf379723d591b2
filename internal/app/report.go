package app

import (
	"errors"

	"coco/internal/history"
	"coco/internal/report"
)

// Report sums a session up on one screen, or with all in full.
func Report(req Request, all bool) error {
	s, err := open(req, needs{folder: anywhere, session: recordedOrTranscript})
	if err != nil {
		return err
	}
	if s.session == nil {
		return errors.New("no session is on record here, and no agent has a transcript for this folder; name one: coco report FILE")
	}
	gauge := s.gauge()
	digest := report.Of(s.session)
	var losses []history.Loss
	if !s.isReplay() {
		losses = recentLosses(s)
	}
	if !req.JSON {
		printReport(s, digest, gauge, losses, all)
		return nil
	}
	return req.Out.JSON(struct {
		Session *string `json:"session"`
		Agent   string  `json:"agent"`
		report.Report
		Task        *string         `json:"task"`
		Utilization *float64        `json:"utilization"`
		Transcript  *string         `json:"transcript"`
		UnknownRows int             `json:"unknown_rows"`
		Discarded   []discardedJSON `json:"discarded"`
	}{orNull(s.session.ID), s.session.Agent, digest, orNull(digest.Task), utilizationJSON(gauge), orNull(s.session.Transcript), s.replayed.Unknown, newDiscardedJSON(losses)})
}
