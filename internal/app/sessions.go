package app

import (
	"coco/checks/suite"
	"coco/internal/roster"
)

// Sessions lists the recent sessions of this repository, or with all those of the machine.
func Sessions(req Request, all bool) error {
	s, err := open(req, needs{folder: anywhere, session: noSession})
	if err != nil {
		return err
	}
	rows, err := suite.Roster(s.ws, s.now).List(all)
	if err != nil {
		req.Out.Warn(err)
	}
	rows, err = roster.Only(rows, req.Session)
	if err != nil {
		return err
	}
	roster.CountUncommitted(rows, all)
	if req.JSON {
		return req.Out.JSON(newSessionsJSON(rows))
	}
	printSessions(s, rows, all)
	return nil
}
