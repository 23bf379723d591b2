package main

import (
	"github.com/urfave/cli/v2"

	"coco/checks/suite"
	"coco/internal/roster"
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
	all := c.Bool("all")
	rows, err := suite.Roster(s.ws, s.now).List(all)
	if err != nil {
		warn(err)
	}
	rows, err = roster.Only(rows, c.String("session"))
	if err != nil {
		return err
	}
	roster.CountUncommitted(rows, all)
	if c.Bool("json") {
		return printJSON(newSessionsJSON(rows))
	}
	s.printSessions(rows, all)
	return nil
}
