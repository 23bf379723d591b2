package main

import (
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/checks/health"
	"coco/checks/suite"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/roster"
	"coco/internal/session"
	"coco/internal/workspace"
)

// How long the list waits for git to count uncommitted files.
const (
	repositoryPatience = 2 * time.Second
	machinePatience    = 50 * time.Millisecond
)

func sessionsCommand() *cli.Command {
	return &cli.Command{
		Name:  "sessions",
		Usage: "list the recent sessions, those that need you first",
		Description: "The last week's sessions of this repository and its worktrees. Those that coco's\n" +
			"hooks never saw are read from the agents' transcripts, so it needs no install.\n\n" +
			"Example: coco sessions --all",
		Flags: []cli.Flag{
			switchFlag("all", "those of the whole machine"),
			&cli.StringFlag{Name: "session", Usage: "only the one whose id starts with `ID`"}, jsonFlag(),
		},
		Action: runSessions,
	}
}

func runSessions(c *cli.Context) error {
	s := newSubject(anyFolder())
	warnOfProblems(s.settings)
	all, patience := c.Bool("all"), repositoryPatience
	if all {
		patience = machinePatience
	}
	rows, err := s.roster().List(all)
	if err != nil {
		warn(err)
	}
	rows, err = roster.Only(rows, c.String("session"))
	if err != nil {
		return err
	}
	roster.CountUncommitted(rows, time.Now().Add(clock.Limit(patience)))
	if c.Bool("json") {
		return printJSON(newSessionsJSON(rows))
	}
	s.printSessions(rows, all)
	return nil
}

func (s *subject) roster() *roster.Roster {
	settings := map[string]*config.Settings{s.ws.Root: s.settings}
	measure := func(ws *workspace.Workspace, record *session.Record) roster.Vitals {
		if settings[ws.Root] == nil {
			settings[ws.Root] = config.Load(ws)
		}
		return (&subject{ws: ws, sessions: s.sessions, settings: settings[ws.Root], now: s.now, session: record}).vitals()
	}
	return &roster.Roster{Here: s.ws, Store: s.sessions, Measure: measure, Rules: suite.Rules(), Now: s.now}
}

// vitals measures the subject's session without looking at its files.
func (s *subject) vitals() roster.Vitals {
	gauge := s.gauge()
	level := hatch.Unknown
	if s.settings.Hatch.Enabled {
		level = hatch.Subject{Workspace: s.ws, Session: s.session, Settings: s.settings.Hatch, Gauge: gauge, Now: s.now}.Assess(hatch.Answers{}).Level
	}
	return roster.Vitals{
		Utilization: gauge.Utilization(), Context: string(gauge.Level), Level: string(level),
		Critical: gauge.Level == health.Critical, Degraded: level.AtLeast(hatch.Orange),
	}
}

// othersInNeed lists the repository's other sessions that need their user.
func (s *subject) othersInNeed() []roster.Row {
	rows, _ := s.roster().Stored(false, s.now.Add(-session.LiveFor)) // choosing the session has reported any fault
	return slices.DeleteFunc(rows, func(row roster.Row) bool {
		return row.Need() == "" || (s.session != nil && row.ID == s.session.ID)
	})
}
