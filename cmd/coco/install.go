package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/agent/registry"
	"coco/internal/workspace"
)

func installCommands() []*cli.Command {
	return []*cli.Command{installCommand(), uninstallCommand(), doctorCommand()}
}

func dryRunFlag() cli.Flag { return switchFlag("dry-run", "list the changes and make none") }

func installCommand() *cli.Command {
	return &cli.Command{
		Name:  "install",
		Usage: "set coco up for this repository's agents and git hooks",
		Description: "Adds hook entries and skills for each agent in use, two git hooks, and\n" +
			".cocoplus/. Your own settings and hooks stay. A second run changes nothing.\n" +
			"The agents are " + strings.Join(registry.Names(), ", ") + ".\n\n" +
			"Example: coco install --agent claude --agent codex",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "agent", Usage: "only the agent with this `NAME`"},
			switchFlag("shared", "write files for the team to commit"),
			switchFlag("statusline", "add coco's status line if you have none"),
			dryRunFlag(), jsonFlag(),
		},
		Action: runInstall,
	}
}

func runInstall(c *cli.Context) error {
	options := install.Options{Shared: c.Bool("shared"), StatusLine: c.Bool("statusline"), DryRun: c.Bool("dry-run")}
	for _, names := range c.StringSlice("agent") {
		for name := range strings.SplitSeq(names, ",") {
			setup, err := registry.SetupNamed(strings.TrimSpace(name))
			if err != nil {
				return usageError{err}
			}
			options.Agents = append(options.Agents, setup)
		}
	}
	ws, err := workspace.Find(".")
	if err != nil {
		return err
	}
	outcome, err := install.Install(ws, options)
	if err != nil {
		return err
	}
	var titles []string
	for _, setup := range outcome.Agents {
		titles = append(titles, setup.Title)
	}
	agents := strings.Join(titles, ", ")
	return printOutcome(c, outcome, headlines{
		done:      "Installed for " + agents + ". `coco doctor` checks that it works.",
		unchanged: "Already installed for " + agents + "; nothing changed.",
	})
}
