package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/urfave/cli/v2"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
	"coco/recovery"
)

func healthCommand() *cli.Command {
	return &cli.Command{
		Name:      "health",
		Usage:     "show how full the agent's context window is",
		ArgsUsage: "[SESSION | FILE]",
		Description: "With a transcript FILE it needs no install and no repository.\n\n" +
			"Example: coco health ~/.claude/projects/my-app/1d1cb99d.jsonl",
		Flags: []cli.Flag{
			transcriptFlag(), windowFlag(), sessionFlag(), jsonFlag(), strictFlag(),
		},
		Before: argumentsAsSource,
		Action: runHealth,
	}
}

func windowFlag() cli.Flag {
	return &cli.StringFlag{Name: "window", Usage: "the window, in `N` tokens"}
}

func applyWindowFlag(c *cli.Context, settings *config.Settings) error {
	if !c.IsSet("window") {
		return nil
	}
	if err := settings.SetFlag("health.window", c.String("window"), "--window"); err != nil {
		return usageError{err}
	}
	return nil
}

// healthReport is a gauge and what it is a gauge of.
type healthReport struct {
	sessionID, agent string
	subject          string // names the session or transcript for people
	gauge            health.Gauge
	meter            *session.Meter
	assessment       *recovery.Assessment // nil for a transcript
	step             string               // the command that the level calls for
}

func runHealth(c *cli.Context) error {
	measure := measureSession
	if c.IsSet("transcript") {
		measure = measureTranscript
	}
	report, err := measure(c)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(report.json())
	} else {
		report.print()
	}
	if err != nil {
		return err
	}
	return strictly(c, report.gauge.Level == health.Advisory || report.gauge.Level == health.Critical)
}

func measureSession(c *cli.Context) (healthReport, error) {
	s, err := openSessionsTree(c)
	if errors.Is(err, workspace.ErrNoRepository) {
		err = fmt.Errorf("%w, or pass --transcript FILE", err)
	}
	if err != nil {
		return healthReport{}, err
	}
	if err := applyWindowFlag(c, s.settings); err != nil {
		return healthReport{}, err
	}
	return s.health(), nil
}

// health measures the subject's session and assesses the work.
func (s *subject) health() healthReport {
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
		warn(err)
	}
	return report
}

// gauge measures the subject's session as it is now.
func (s *subject) gauge() health.Gauge {
	s.catchUp()
	meter := new(session.Meter)
	if s.session != nil {
		meter = &s.session.Meter
	}
	gauge, err := health.MeasureSession(s.ws, meter, s.settings.Health)
	if err != nil {
		warn(err)
	}
	return gauge
}

func measureTranscript(c *cli.Context) (healthReport, error) {
	if c.IsSet("session") {
		return healthReport{}, usagef("--transcript and --session each name what to measure; give one")
	}
	path := c.String("transcript")
	s, err := openMeasuring(c)
	if err != nil {
		return healthReport{}, err
	}
	var replay health.Replay
	err = readTranscript(path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		replay, err = health.ReplayTranscript(transcript, s.ws.Root, os.Getenv)
		return replay.Streamed, err
	})
	return s.replayReport(path, replay), err
}

func (s *subject) replayReport(path string, replay health.Replay) healthReport {
	report := healthReport{sessionID: replay.SessionID, meter: &replay.Meter, subject: "no model request in " + path}
	report.gauge = health.Measure(&replay.Meter, session.MeterFile{}, s.settings.Health)
	if replay.Adapter != nil {
		report.agent, report.subject = replay.Adapter.Name(), s.describeReplay(replay)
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
