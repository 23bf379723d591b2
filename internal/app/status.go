package app

import (
	"coco/checks"
	"coco/checks/hatch"
	"coco/checks/health"
	"coco/checks/suite"
	"coco/internal/advice"
	"coco/internal/history"
	"coco/internal/roster"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// status is everything on the one screen. It never holds anything of watch.
type status struct {
	health     healthReport
	hatchLevel hatch.Level
	degraded   []string
	evidence   string        // for the first of those
	check      session.Check // its Name is "" if no test or build has run
	findings   []checks.Finding
	task       string
	others     []roster.Row // sessions that need their user
	losses     []history.Loss
	cover      coverStatus
	next       advice.Step
}

// Status shows the session at a glance, and what to do next.
func Status(req Request) error {
	s, err := open(req, needs{folder: inSessionsFolder, follow: true})
	if err != nil {
		return err
	}
	st := status{health: measureHealth(s), hatchLevel: hatch.Unknown, others: suite.Roster(s.ws, s.now).InNeed(s.session)}
	if work := st.health.assessment; work != nil {
		st.losses = work.Discards
	} else {
		st.losses = s.site().Discards()
	}
	st.cover = measureCover(s)
	if s.ws.InGit() {
		st.findings = ctxFindings(s)
	}
	if s.session != nil {
		st.task = session.Headline(s.session.Task(), roster.TaskChars)
	}
	if s.settings.Hatch.Enabled {
		assessment := hatchSubject(s).Assess(hatch.Answers{})
		st.hatchLevel, st.degraded, st.evidence = assessment.Level, assessment.Degraded(), firstEvidence(assessment)
	}
	if s.session != nil {
		st.check = s.session.StandingCheck()
	}
	st.next = advice.Next(adviceFacts(s, st))
	st.next.Command = s.runThere(st.next.Command)
	if req.JSON {
		return req.Out.JSON(st.json())
	}
	printStatus(s, st)
	return nil
}

// adviceFacts gathers what the next step is chosen from.
func adviceFacts(s *subject, st status) advice.Facts {
	site, level := s.site(), st.health.gauge.Level
	saved, _ := site.Tasks().LastSaved()
	facts := advice.Facts{
		Interrupted: site.Interrupted() != "", Advisory: level == health.Advisory, Critical: level == health.Critical,
		SavedSinceActive: s.session != nil && site.Tasks().WasSaved() && !saved.Before(s.session.LastActive),
		Degraded:         st.hatchLevel.AtLeast(hatch.Yellow), InGit: s.ws.InGit(), OthersInNeed: len(st.others) > 0,
		Over:         s.session != nil && !s.session.IsLive(s.now),
		SeesSessions: s.seesSessions(), TaskWaiting: !saved.IsZero() && (s.session == nil || s.session.Task() == ""),
	}
	work := st.health.assessment
	if work != nil {
		facts.HasCheckpoint, facts.Wiped = work.Checkpoint, work.IsWiped()
		if work.Loss != nil {
			facts.WayBack = work.Loss.Command
		}
	}
	if len(st.losses) > 0 {
		facts.Undo = st.losses[0].WayBack()
	}
	if len(st.findings) > 0 {
		facts.Rule, facts.Settles = st.findings[0].Rule, st.findings[0].Next
	}
	return facts
}

func firstEvidence(assessment hatch.Assessment) string {
	for _, check := range assessment.Checks {
		if check.Status == hatch.Degraded {
			return check.Evidence()
		}
	}
	return ""
}

type statusJSON struct {
	Session *string    `json:"session"`
	Health  healthJSON `json:"health"`
	Hatch   struct {
		Level    hatch.Level `json:"level"`
		Degraded []string    `json:"degraded"`
	} `json:"hatch"`
	Ctx struct {
		Findings []findingJSON `json:"findings"`
	} `json:"ctx"`
	Check     *statusCheckJSON `json:"check"`
	Recovery  *assessmentJSON  `json:"recovery"`
	Next      *string          `json:"next"`
	Task      *string          `json:"task"`
	Others    []sessionRowJSON `json:"other_sessions"`
	Discarded []discardedJSON  `json:"discarded"`
	History   coverStatus      `json:"history"`
}

type statusCheckJSON struct {
	Name         string `json:"name"`
	Passed       *bool  `json:"passed"`
	ChangedSince bool   `json:"changed_since"`
}

// newCheckJSON is nil if no check has run.
func newCheckJSON(check session.Check) *statusCheckJSON {
	if check.Name == "" {
		return nil
	}
	return &statusCheckJSON{secret.Mask(text.Line(check.Name)), check.Verdict().IsPass(), check.Edited}
}

func (st status) json() statusJSON {
	report := statusJSON{Session: orNull(st.health.sessionID), Health: st.health.json(), Recovery: newAssessmentJSON(st.health.assessment), Next: orNull(st.next.Command)}
	report.Hatch.Level, report.Hatch.Degraded = st.hatchLevel, orEmpty(st.degraded)
	report.Check = newCheckJSON(st.check)
	report.Task, report.Others = orNull(st.task), newSessionsJSON(st.others).Sessions
	report.Discarded, report.History = newDiscardedJSON(st.losses), st.cover
	report.Ctx.Findings = []findingJSON{}
	for _, finding := range st.findings {
		report.Ctx.Findings = append(report.Ctx.Findings, newFindingJSON(finding))
	}
	return report
}
