package app

import (
	"time"

	"fmt"

	"coco/internal/engine"
	"coco/internal/history"
	"coco/internal/report"
	"coco/internal/session"
)

// Report sums a session up on one screen, or with all in full.
func Report(req Request, all bool) error {
	var named report.NamedMoves
	s, err := openRun(req, "report", named.Observe)
	if err != nil {
		return err
	}
	gauge := s.gauge()
	digest := report.Of(s.session, append(findSessionSteps(s).moves(), named.Of(s.session)...))
	nearby := nearbySessions(s.worktreeSessions(), s.now)
	var losses []history.Loss
	if !s.isReplay() {
		losses = s.site().Discards()
	}
	if !req.JSON {
		printReport(s, digest, gauge, losses, nearby, all)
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
		Worktree    *string         `json:"worktree"`
		Nearby      []nearbySession `json:"worktree_sessions"`
	}{
		orNull(s.session.ID), s.session.Agent, digest, orNull(digest.Task), utilizationJSON(gauge), orNull(s.session.Transcript), s.replayed.Unknown,
		newDiscardedJSON(losses), orNull(s.session.Root), nearby,
	})
}

// openRun finds the session that a report or a review is about, in whichever work tree or transcript it is.
func openRun(req Request, command string, observe func(*engine.Step)) (*subject, error) {
	s, err := open(req, needs{folder: anywhere, session: recordedOrTranscript, follow: true, nearby: true, observe: observe})
	if err == nil && s.session == nil {
		err = fmt.Errorf("no session is on record here, and no agent has a transcript for this folder; name one: coco %s FILE", command)
	}
	return s, err
}

// nearbySession is a session in a worktree of this main checkout.
type nearbySession struct {
	Session  string           `json:"session"`
	Worktree string           `json:"worktree"`
	Standing session.Standing `json:"standing"`
}

func nearbySessions(records []*session.Record, now time.Time) []nearbySession {
	nearby := []nearbySession{}
	for _, record := range records {
		nearby = append(nearby, nearbySession{record.ID, record.Root, record.Standing(now)})
	}
	return nearby
}
