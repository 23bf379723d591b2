package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/agent/registry"
	"coco/internal/workspace"
)

func dryRunFlag() cli.Flag { return switchFlag("dry-run", "list the changes and make none") }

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
				return usageError{err}
			}
			options.Agents = append(options.Agents, setup)
		}
	}
	outcome, err := installAsAsked(c.Bool("user"), options)
	if err != nil {
		return err
	}
	var titles []string
	for _, setup := range outcome.Agents {
		titles = append(titles, setup.Title)
	}
	agents := strings.Join(titles, ", ")
	if c.Bool("user") {
		agents += " in all your repositories"
	}
	return printOutcome(c, outcome, headlines{
		done:      "Installed for " + agents + ". `coco doctor` checks that it works.",
		unchanged: "Already installed for " + agents + "; nothing changed.",
	})
}

func installAsAsked(forUser bool, options install.Options) (install.Outcome, error) {
	if forUser && options.Shared {
		return install.Outcome{}, usagef("--user writes in your home and --shared in a repository; pass one of them")
	}
	if forUser {
		return install.ForUser(options)
	}
	ws, err := workspace.Find(".")
	if err != nil {
		return install.Outcome{}, fmt.Errorf("%w; `coco install --user` needs none", err)
	}
	return install.Install(ws, options)
}
