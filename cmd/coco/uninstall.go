package main

import (
	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/workspace"
)

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:  "uninstall",
		Usage: "take coco out again, and leave your files as they were",
		Description: "Gives back your files as they were, with any edits made since. Checkpoints and\n" +
			"snapshots stay unless you pass --purge.\n\n" +
			"Example: coco uninstall --purge --dry-run",
		Flags: []cli.Flag{
			switchFlag("user", "take out the install for all your repositories"),
			switchFlag("purge", "also delete sessions, logs, checkpoints and snapshots"),
			dryRunFlag(), jsonFlag(),
		},
		Action: runUninstall,
	}
}

func runUninstall(c *cli.Context) error {
	if c.Bool("user") {
		return runUninstallForUser(c)
	}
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

func runUninstallForUser(c *cli.Context) error {
	if c.Bool("purge") {
		return usagef("--purge deletes one repository's sessions and history; run `coco uninstall --purge` in that one, without --user")
	}
	outcome, err := install.UninstallForUser(c.Bool("dry-run"))
	if err != nil {
		return err
	}
	return printOutcome(c, outcome, headlines{
		done:      "Uninstalled from your home. A repository's own install stays.",
		unchanged: "coco is not installed in your home; nothing changed.",
	})
}
