package app

import (
	"errors"
	"fmt"
	"io"
	"math"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/engine"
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
	s, err := open(req, needs{folder: anywhere, session: noSession})
	if err != nil {
		return healthReport{}, err
	}
	return replayHealth(s, req.Transcript)
}

// replayHealth measures the context at the end of a transcript, and shows each of its events to the rules.
func replayHealth(s *subject, path string, rules ...engine.Rule) (healthReport, error) {
	var record *session.Record
	var streamed agent.Streamed
	err := readTranscript(s.out, path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		record, streamed, err = engine.ReplayContext(transcript, rules, s.settings, s.ws.Root)
		return streamed, err
	})
	if err != nil {
		return healthReport{}, err
	}
	report := healthReport{sessionID: record.ID, meter: &record.Meter, subject: "no model request in " + path}
	report.gauge = health.Measure(&record.Meter, session.MeterFile{}, s.settings.Health)
	if streamed.Adapter != nil {
		report.agent, report.subject = streamed.Adapter.Name(), describeReplay(s, record.ID, streamed)
	}
	return report, nil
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
