package main

import (
	"cmp"
	"errors"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/app"
	"coco/internal/app/screen"
)

// version is stamped by the Makefile.
var version string

func newApp() *cli.App {
	root := &cli.App{
		Name:    "coco",
		Usage:   "keep long AI coding sessions from failing silently",
		Version: versionName(),
		Description: "coco watches your agent through its hooks. It brings back what the agent destroys,\n" +
			"lets you keep the good part of a run, and hands the task on when the context fills.\n\n" +
			"Start with `coco install`, or try `coco report` on a session that you already\n" +
			"have. `coco COMMAND --help` says more of each command, with an example.",
		Flags: statusCommand().Flags,
		Commands: slices.Concat(
			job("Start with these",
				installCommand(), statusCommand(), historyCommand(), diffCommand(), historyUndoCommand(), historyRestoreCommand(), reviewCommand(), resumeCommand()),
			job("Look back", reportCommand(), blameCommand(), recallCommand(), sessionsCommand()),
			job("Save the work", checkpointCommand(), recoverCommand()),
			job("Check how a session is going", slices.Concat([]*cli.Command{healthCommand(), timelineCommand()}, hatchCommands(), ctxCommands(), watchCommands())...),
			job("Look after coco", doctorCommand(), configCommand(), completionCommand(), uninstallCommand()),
			job("For agents and git to run", statusLineCommand(), hookCommand()),
		),
		// A path may hold a comma.
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              onUsageError,
	}
	root.Action = func(c *cli.Context) error {
		if c.Args().Present() {
			return unknownWord(c, root.Commands)
		}
		if !app.HasFolder() && c.NumFlags() == 0 {
			return cli.ShowAppHelp(c) // there is no session to report on
		}
		return app.Status(request(c))
	}
	harden(root.Commands)
	return root
}

// job puts commands under one heading of the help.
func job(heading string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = heading
	}
	return commands
}

// harden gives every command the same handling of wrong usage. A command takes
// arguments only if its ArgsUsage says so.
func harden(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		harden(command.Subcommands)
		act := command.Action
		if act != nil && command.ArgsUsage == "" {
			command.Action = func(c *cli.Context) error {
				if c.Args().Present() {
					return unknownWord(c, command.Subcommands)
				}
				return act(c)
			}
		}
	}
}

// run returns the exit status.
func run(args []string) int {
	cli.HelpPrinter = printHelp
	root := newApp()
	err := root.Run(append([]string{root.Name}, flagsFirst(root, args)...))
	if err == nil {
		return 0
	}
	if !errors.Is(err, app.ErrFindings) {
		screen.Standard().Complain("coco: " + err.Error())
	}
	_, wrongUsage := errors.AsType[app.UsageError](err)
	exit, hasStatus := errors.AsType[cli.ExitCoder](err)
	if wrongUsage || (hasStatus && exit.ExitCode() == unknownHelpTopic) {
		return 2
	}
	return 1
}

// unknownHelpTopic is the library's status for `coco help nonsense`.
const unknownHelpTopic = 3

func versionName() string {
	info, ok := debug.ReadBuildInfo()
	if version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return cmp.Or(version, "development")
}

// hookCommand exists for the help; main runs hooks itself.
func hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "take one event from an agent or from git",
		ArgsUsage: "<agent> | git <name> [args]",
		Description: "`coco install` writes the entries that run this. It reads one event on standard\n" +
			"input, always exits 0, and leaves any fault for `coco doctor` to show. Entries\n" +
			"with no shell code end in --direct, so that even a crash cannot exit 2.\n\n" +
			"The agents are " + strings.Join(registry.Names(), ", ") + ".\n\n" +
			"Example: coco hook claude < event.json",
		Action: cli.ShowSubcommandHelp,
	}
}
