package main

import (
	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/workspace"
)

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:  "uninstall",
		Usage: "take coco out of this repository",
		Description: "Gives back your files as they were, with any edits made since. Checkpoints and\n" +
			"snapshots stay unless you pass --purge.\n\n" +
			"Example: coco uninstall --purge --dry-run",
		Flags:  []cli.Flag{switchFlag("purge", "also delete sessions, logs, checkpoints and snapshots"), dryRunFlag(), jsonFlag()},
		Action: runUninstall,
	}
}

func runUninstall(c *cli.Context) error {
	ws, err := workspace.Find(".")
	if err != nil {
		return err
	}
	outcome, err := install.Uninstall(ws, install.UninstallOptions{Purge: c.Bool("purge"), DryRun: c.Bool("dry-run")})
	if err != nil {
		return err
	}
	return printOutcome(c, outcome, headlines{done: "Uninstalled.", unchanged: "coco is not installed here; nothing changed."})
}
