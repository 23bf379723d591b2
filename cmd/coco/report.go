package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"coco/internal/history"
	"coco/internal/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "sum up a session: prompts, files, commits, tests and notices",
		ArgsUsage: "[SESSION | FILE]",
		Description: "It reads the live session, or an agent's transcript FILE, and then lists the\n" +
			"notices that coco would have given. With no session on record it takes this\n" +
			"folder's latest transcript, so it needs no install and no repository.\n\n" +
			"Example: coco report ~/.claude/projects/my-app/1d1cb99d.jsonl",
		Flags:  []cli.Flag{switchFlag("all", "list everything, not one screen"), transcriptFlag(), sessionFlag(), jsonFlag()},
		Before: argumentsAsSource,
		Action: runReport,
	}
}

func runReport(c *cli.Context) error {
	s, err := openSubjectOrTranscript(c)
	if err != nil {
		return err
	}
	if s.session == nil {
		return errors.New("no session is on record here, and no agent has a transcript for this folder; name one: coco report FILE")
	}
	gauge := s.gauge()
	digest := report.Of(s.session)
	var losses []history.Loss
	if !s.isReplay() {
		losses = s.losses()
	}
	if !c.Bool("json") {
		s.printReport(digest, gauge, losses, c.Bool("all"))
		return nil
	}
	return printJSON(struct {
		Session *string `json:"session"`
		Agent   string  `json:"agent"`
		report.Report
		Task        *string         `json:"task"`
		Utilization *float64        `json:"utilization"`
		Transcript  *string         `json:"transcript"`
		UnknownRows int             `json:"unknown_rows"`
		Discarded   []discardedJSON `json:"discarded"`
	}{orNull(s.session.ID), s.session.Agent, digest, orNull(digest.Task), utilizationJSON(gauge), orNull(s.session.Transcript), s.replayed.Unknown, newDiscardedJSON(losses)})
}
