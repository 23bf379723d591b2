package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"coco/internal/agent/registry"
)

// version is stamped by the Makefile.
var version string

// errFindings ends a command with status 1 after it has printed what it found.
var errFindings = errors.New("findings were reported")

// usageError is a command line that makes no sense; it ends with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func newApp() *cli.App {
	app := &cli.App{
		Name:    "coco",
		Usage:   "keep long AI coding sessions from failing silently",
		Version: versionName(),
		Description: "Run `coco install` once in a repository. With no command, coco shows how the\n" +
			"session is doing and what to do next.",
		Flags: statusCommand().Flags,
		Commands: slices.Concat(
			[]*cli.Command{statusCommand(), reportCommand(), sessionsCommand(), healthCommand(), timelineCommand()},
			historyCommands(), recoveryCommands(),
			hatchCommands(), ctxCommands(), watchCommands(),
			installCommands(),
			[]*cli.Command{configCommand(), statusLineCommand(), completionCommand(), hookCommand()},
		),
		// A path may hold a comma.
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              onUsageError,
	}
	app.Action = func(c *cli.Context) error {
		if c.Args().Present() {
			return unknownWord(c, app.Commands)
		}
		if _, err := findFolder(); err != nil && c.NumFlags() == 0 {
			return cli.ShowAppHelp(c) // there is no session to report on
		}
		return runStatus(c)
	}
	harden(app.Commands)
	return app
}

// harden gives every command the same handling of wrong usage. A command takes
// arguments only if its ArgsUsage says so.
func harden(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		harden(command.Subcommands)
		if action := command.Action; action != nil && command.ArgsUsage == "" {
			command.Action = func(c *cli.Context) error {
				if c.Args().Present() {
					return unknownWord(c, command.Subcommands)
				}
				return action(c)
			}
		}
	}
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	message := strings.NewReplacer(
		"flag provided but not defined: -", "unknown flag --",
		"flag needs an argument: -", "no value follows --",
		" for -", " for --", ": parse error", "",
	).Replace(err.Error())
	return usagef("%s; see `%s --help`", message, c.Command.HelpName)
}

func unknownWord(c *cli.Context, commands []*cli.Command) error {
	word := c.Args().First()
	for _, command := range commands {
		if command.Name != "help" && smetrics.JaroWinkler(word, command.Name, 0.7, 4) > 0.92 {
			return usagef("unknown command %q; did you mean `%s %s`?", word, c.Command.HelpName, command.Name)
		}
	}
	if len(commands) == 0 {
		return usagef("unexpected argument %q; see `%s --help`", word, c.Command.HelpName)
	}
	return usagef("unknown command %q; `%s --help` lists the commands", word, c.Command.HelpName)
}

// run returns the exit status.
func run(args []string) int {
	cli.HelpPrinter = printHelp
	app := newApp()
	err := app.Run(append([]string{app.Name}, flagsFirst(app, args)...))
	if err == nil {
		return 0
	}
	if !errors.Is(err, errFindings) {
		complain("coco: " + err.Error())
	}
	_, wrongUsage := errors.AsType[usageError](err)
	if exit, ok := errors.AsType[cli.ExitCoder](err); wrongUsage || (ok && exit.ExitCode() == unknownHelpTopic) {
		return 2
	}
	return 1
}

// unknownHelpTopic is the library's status for `coco help nonsense`.
const unknownHelpTopic = 3

func versionName() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return cmp.Or(version, "development")
}

// hookCommand exists for the help; main runs hooks itself.
func hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "the entry point that agents and git call",
		ArgsUsage: "<agent> | git <name> [args]",
		Description: "`coco install` writes the entries that run this. It reads one event on standard\n" +
			"input, always exits 0, and leaves any fault for `coco doctor` to show.\n\n" +
			"The agents are " + strings.Join(registry.Names(), ", ") + ".\n\n" +
			"Example: coco hook claude < event.json",
		Action: cli.ShowSubcommandHelp,
	}
}
