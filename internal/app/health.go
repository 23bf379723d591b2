package app

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/workspace"
	"coco/recovery"
)

// healthReport is a gauge and what it is a gauge of.
type healthReport struct {
	sessionID, agent string
	subject          string // names the session or transcript for people
	gauge            health.Gauge
	meter            *session.Meter
	assessment       *recovery.Assessment // nil for a transcript
	step             string               // the command that the level calls for
}

// Health shows how full the context is, in a session or a transcript.
func Health(req Request) error {
	measure := measureSession
	if req.Transcript != "" {
		measure = measureTranscript
	}
	report, err := measure(req)
	if err != nil {
		return err
	}
	if req.JSON {
		err = req.Out.JSON(report.json())
	} else {
		report.print(req.Out)
	}
	if err != nil {
		return err
	}
	return req.strictly(report.gauge.Level == health.Advisory || report.gauge.Level == health.Critical)
}

func measureSession(req Request) (healthReport, error) {
	s, err := open(req, needs{folder: inSessionsFolder, follow: true})
	if errors.Is(err, workspace.ErrNoRepository) {
		err = fmt.Errorf("%w, or pass --transcript FILE", err)
	}
	if err != nil {
		return healthReport{}, err
	}
	return measureHealth(s), nil
}

// measureHealth measures the subject's session and assesses the work.
func measureHealth(s *subject) healthReport {
	report := healthReport{subject: s.sessionLine(), gauge: s.gauge(), meter: new(session.Meter)}
	if s.session != nil {
		report.sessionID, report.agent, report.meter = s.session.ID, s.session.Agent, &s.session.Meter
	}
	if !s.ws.InGit() {
		return report
	}
	report.step = s.runThere(levelStep(report.gauge.Level))
	var err error
	report.assessment, err = s.site().Assess()
	if err != nil {
		s.out.Warn(err)
	}
	return report
}

func measureTranscript(req Request) (healthReport, error) {
	path := req.Transcript
	s, err := open(req, needs{folder: anywhere, session: noSession})
	if err != nil {
		return healthReport{}, err
	}
	var replay health.Replay
	err = readTranscript(req.Out, path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		replay, err = health.ReplayTranscript(transcript, s.ws.Root, os.Getenv)
		return replay.Streamed, err
	})
	return replayReport(s, path, replay), err
}

func replayReport(s *subject, path string, replay health.Replay) healthReport {
	report := healthReport{sessionID: replay.SessionID, meter: &replay.Meter, subject: "no model request in " + path}
	report.gauge = health.Measure(&replay.Meter, session.MeterFile{}, s.settings.Health)
	if replay.Adapter != nil {
		report.agent, report.subject = replay.Adapter.Name(), describeReplay(s, replay)
	}
	return report
}

type healthJSON struct {
	Session              *string             `json:"session"`
	Agent                *string             `json:"agent"`
	Tokens               *int                `json:"tokens"`
	Window               int                 `json:"window"`
	WindowSource         agent.WindowSource  `json:"window_source"`
	Estimated            bool                `json:"estimated"`
	Utilization          *float64            `json:"utilization"`
	Level                health.Level        `json:"level"`
	Recovery             *assessmentJSON     `json:"recovery"`
	TokenSource          *health.TokenSource `json:"token_source"`
	CompactAt            *int                `json:"compact_at"`
	Compactions          int                 `json:"compactions"`
	GrowthPerCall        *int                `json:"growth_per_call"`
	CallsUntilCritical   *int                `json:"calls_until_critical"`
	CallsUntilCompaction *int                `json:"calls_until_compaction"`
}

func utilizationJSON(gauge health.Gauge) *float64 {
	if gauge.Tokens == 0 {
		return nil
	}
	return new(math.Round(gauge.Utilization()*1e6) / 1e6)
}

func (r healthReport) json() healthJSON {
	gauge := r.gauge
	until := func(tokens int) *int {
		if calls, known := gauge.CallsUntil(tokens); known {
			return &calls
		}
		return nil
	}
	return healthJSON{
		Session: orNull(r.sessionID), Agent: orNull(r.agent),
		Tokens: orNull(gauge.Tokens), TokenSource: orNull(gauge.Source), Estimated: gauge.Estimated(),
		Window: gauge.Window.Size, WindowSource: gauge.Window.Source, CompactAt: orNull(gauge.Window.CompactAt),
		Utilization: utilizationJSON(gauge), Level: gauge.Level,
		Recovery: newAssessmentJSON(r.assessment), Compactions: r.meter.Compactions,
		GrowthPerCall:      orNull(gauge.Growth),
		CallsUntilCritical: until(gauge.CriticalAt), CallsUntilCompaction: until(gauge.Window.CompactAt),
	}
}
