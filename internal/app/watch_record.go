package app

import (
	"fmt"

	"coco/checks/watch"
)

// WatchRecord adds an observation from another tool.
func WatchRecord(req Request, seen watch.Observation) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	if !s.settings.Watch.Enabled {
		req.Out.Say("%s; nothing was recorded", watchIsOff(s))
		return nil
	}
	seen.Time = s.now
	recordObservation(s, seen)
	return nil
}

// recordObservation only warns of a fault, so that watch never stops its caller.
func recordObservation(s *subject, seen watch.Observation) {
	folder, err := s.ws.CreateForLogs()
	if err == nil {
		defer folder.Close()
		err = watch.Site{Folder: folder, Sessions: s.sessions, Session: s.session}.Log().Append(seen)
	}
	if err != nil {
		s.out.Warn(fmt.Errorf("the observation may be lost: %w", err))
	}
}
