package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/agent/registry"
	"coco/internal/app"
)

func installCommand() *cli.Command {
	return &cli.Command{
		Name:      "install",
		Usage:     "add coco to this repository, or with --user to all of yours",
		ArgsUsage: "[AGENT...]",
		Description: "Adds hook entries and skills for each agent in use, two git hooks, and\n" +
			".cocoplus/. Your own settings and hooks stay. A second run changes nothing.\n" +
			"With --user the entries and skills go in each agent's folder in your home, and\n" +
			"cover every repository. That writes nothing in any, and adds no git hooks.\n" +
			"The agents are " + strings.Join(registry.Names(), ", ") + ".\n\n" +
			"Example: coco install claude codex",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "agent", Usage: "only the agent with this `NAME`"},
			switchFlag("user", "install once for all your repositories"),
			switchFlag("shared", "write files for the team to commit"),
			switchFlag("statusline", "add coco's status line if you have none"),
			dryRunFlag(), jsonFlag(),
		},
		Before: argumentsAsAgents,
		Action: runInstall,
	}
}

func runInstall(c *cli.Context) error {
	options := install.Options{Shared: c.Bool("shared"), StatusLine: c.Bool("statusline"), DryRun: c.Bool("dry-run")}
	for _, names := range c.StringSlice("agent") {
		for name := range strings.SplitSeq(names, ",") {
			setup, err := registry.SetupNamed(strings.TrimSpace(name))
			if err != nil {
				return app.UsageError{Cause: err}
			}
			options.Agents = append(options.Agents, setup)
		}
	}
	return app.Install(request(c), options, c.Bool("user"))
}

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
	if c.Bool("user") && c.Bool("purge") {
		return app.Usagef("--purge deletes one repository's sessions and history; run `coco uninstall --purge` in that one, without --user")
	}
	if c.Bool("user") {
		return app.UninstallForUser(request(c))
	}
	return app.Uninstall(request(c), c.Bool("purge"))
}

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "test that the install works, and say how to fix it if not",
		Description: "Sends a test event through each installed command, and checks git hooks, trust,\n" +
			"settings and recent hook errors. It exits 1 on a fault, and gives the fix.\n\n" +
			"Example: coco doctor --json",
		Flags:  []cli.Flag{switchFlag("user", "check only the install for all your repositories"), jsonFlag()},
		Action: runDoctor,
	}
}

func runDoctor(c *cli.Context) error { return app.Doctor(request(c), c.Bool("user")) }

func configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "show the settings, and where each comes from", ArgsUsage: "[KEY | SECTION]",
		Description: "With a KEY it prints only that value. To change a setting, edit\n" +
			".cocoplus/config.toml or your own coco/config.toml, or set its COCO_* variable.\n\n" +
			"Example: COCO_HEALTH_WINDOW=300k coco config health.window",
		Flags:  []cli.Flag{jsonFlag()},
		Action: action(app.Config),
	}
}
