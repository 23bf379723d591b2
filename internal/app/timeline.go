package app

import (
	"errors"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/engine"
)

// topShares is the length of each list in JSON; the screen shows fewer.
const topShares = 20

// Timeline draws a transcript's context over time, and says what filled it.
func Timeline(req Request) error {
	s, err := open(req, needs{folder: anywhere, session: noSession})
	if err != nil {
		return err
	}
	path := req.Transcript
	if path == "" {
		path, err = findTranscript(s, req)
		if err != nil {
			return err
		}
	}
	timeline := health.NewTimeline()
	report, err := replayHealth(s, path, engine.Observer(timeline.Follow))
	if err != nil {
		return err
	}
	if !req.JSON {
		printTimeline(req.Out, report, timeline, s.ws.Root)
		return nil
	}
	usage := timeline.Usage
	return req.Out.JSON(struct {
		healthJSON
		Transcript   string         `json:"transcript"`
		Requests     int            `json:"requests"`
		Peak         *int           `json:"peak"`
		ErrorStreaks int            `json:"error_streaks"`
		Points       []health.Point `json:"points"`
		Tools        []health.Share `json:"tools"`
		Commands     []health.Share `json:"commands"`
		Files        []health.Share `json:"files"`
		Rereads      []health.Share `json:"rereads"`
	}{
		report.json(), path, timeline.Requests, orNull(timeline.Peak()), timeline.Streaks, orEmpty(timeline.Points),
		usage.Tools.Top(topShares), usage.Commands.Top(topShares), usage.Files.Top(topShares), usage.Rereads.Top(topShares),
	})
}

// findTranscript takes the session that was asked for or that is calling, and
// otherwise the newest transcript that a client keeps for this folder.
func findTranscript(s *subject, req Request) (string, error) {
	if err := s.pickSession(req.Session); err != nil {
		return "", err
	}
	var known string
	if s.session != nil {
		known = s.session.Transcript
	}
	if req.Session != "" && known == "" {
		return "", errors.New("that session's agent named no transcript; give a FILE instead")
	}
	if known != "" && (req.Session != "" || s.own) {
		return known, nil
	}
	paths := agent.NewestFirst(append(latestTranscripts(s.ws.Root), known))
	if len(paths) > 0 {
		return paths[0], nil
	}
	return "", errors.New("no agent has a transcript for this folder yet; name one: coco timeline FILE")
}
