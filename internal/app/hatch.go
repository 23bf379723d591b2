package app

import (
	"errors"

	"coco/checks/hatch"
	"coco/internal/errand"
	"coco/internal/session"
)

func hatchSubject(s *subject) hatch.Subject {
	s.recheckFiles()
	subject := hatch.Subject{Workspace: s.ws, Session: s.session, Settings: s.settings.Hatch, Gauge: s.gauge(), Now: s.now}
	if s.session == nil {
		subject.Session = new(session.Record)
	}
	return subject
}

// Hatch checks whether the agent is stuck, drifting or forgetting. format is "text", "hatch3r" or "".
func Hatch(req Request, answers hatch.Answers, format string) error {
	s, err := open(req, needs{folder: inSessionsFolder, session: recordedOrTranscript})
	if err != nil {
		return err
	}
	report := hatchSubject(s).Report(answers)
	if req.JSON {
		err = req.Out.JSON(hatchJSON(s, report))
	} else {
		printHatch(s, report)
		if format == "hatch3r" || (format == "" && s.byAgent) {
			printSubAgents(req.Out, report.SubAgents)
		}
	}
	if s.session != nil && !s.isReplay() && report.Level != hatch.Unknown {
		if err := updateSession(s, errand.Assessment, report.Assessment, func(state *session.Record) { hatch.Remember(state, report.Assessment, s.now) }); err != nil {
			req.Out.Warn(errors.New("this assessment was not kept for the next to compare with: " + err.Error()))
		}
	}
	if err != nil {
		return err
	}
	return req.strictly(report.Level.AtLeast(hatch.Yellow))
}
