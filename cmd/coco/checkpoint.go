package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"coco/internal/text"
)

func checkpointCommand() *cli.Command {
	return &cli.Command{
		Name:      "checkpoint",
		Usage:     "save your uncommitted files and the task, without a commit",
		ArgsUsage: "[NOTE]",
		Description: "Takes a snapshot of the files and the staging, writes checkpoint.md, and saves the\n" +
			"brief for the next context. HEAD, the index and your files stay as they are.\n" +
			"`coco recover list` lists the checkpoints, and `coco restore ID` brings one back.\n\n" +
			"Example: coco checkpoint \"parser done, tests next\"",
		Flags:  append(saveFlags(), &cli.StringFlag{Name: "task", Usage: "correct the task to `TEXT`"}, switchFlag("full", "also show the watch summary")),
		Before: argumentsAsNote,
		Action: runCheckpoint,
	}
}

func runCheckpoint(c *cli.Context) error {
	if c.IsSet("task") && text.Line(c.String("task")) == "" {
		return usagef("--task is empty; say what the work is, or leave the flag out")
	}
	s, options, err := openSaving(c)
	if err != nil {
		return err
	}
	checkpoint, err := s.site().Checkpoint(options)
	switch {
	case checkpoint == nil:
		return err
	case c.Bool("json"):
		return cmp.Or(printJSON(struct {
			Session *string `json:"session"`
			*checkpointJSON
		}{s.sessionID(), newCheckpointJSON(checkpoint)}), err)
	}
	field("Session", "%s", s.sessionLine())
	printInterrupted(s.site())
	printCheckpoint(checkpoint)
	printSkipped(checkpoint.Skipped)
	s.printHomeNote()
	printLoss(checkpoint.Loss)
	if c.Bool("full") && !s.byAgent {
		say("")
		s.printWatchSummary()
	}
	return err
}

func commitCommand() *cli.Command {
	return &cli.Command{
		Name:  "commit",
		Usage: "commit the uncommitted work, after a snapshot",
		Description: "Your identity, signing, filters and hooks apply. In the middle of a merge or a\n" +
			"rebase it makes a checkpoint instead.\n\nExample: coco recover commit -m \"wip: CSV export\"",
		Flags:  append(saveFlags(), &cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: "the commit's `SUBJECT`"}, noVerifyFlag()),
		Action: runCommit,
	}
}

func runCommit(c *cli.Context) error {
	s, options, err := openSaving(c)
	if err != nil {
		return err
	}
	saved, err := s.site().Commit(options)
	switch {
	case err != nil && saved.Commit == nil && saved.Checkpoint == nil:
		return err
	case c.Bool("json"):
		return cmp.Or(printJSON(struct {
			Session *string `json:"session"`
			savedJSON
		}{s.sessionID(), newSavedJSON(saved)}), err)
	}
	s.printSaved(saved)
	return err
}
