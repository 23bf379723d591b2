package app

import (
	"coco/checks/hatch"
)

// HatchGate tells an unattended run what to do before its next issue.
func HatchGate(req Request, answers hatch.Answers) error {
	s, err := open(req, needs{folder: inSessionsFolder})
	if err != nil {
		return err
	}
	gate, assessment := hatchSubject(s).Gate(answers)
	if !req.JSON {
		req.Out.Say("%s", gate)
	} else if err := req.Out.JSON(hatchGateJSON{s.sessionID(), gate, assessment.Level, orEmpty(assessment.Degraded())}); err != nil {
		return err
	}
	return req.strictly(assessment.Level.AtLeast(hatch.Yellow))
}

type hatchGateJSON struct {
	Session  *string     `json:"session"`
	Gate     string      `json:"gate"`
	Level    hatch.Level `json:"level"`
	Degraded []string    `json:"degraded"`
}
