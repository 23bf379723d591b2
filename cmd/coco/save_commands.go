package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/app"
	"coco/internal/text"
	"coco/recovery"
)

func checkpointCommand() *cli.Command {
	return &cli.Command{
		Name:      "checkpoint",
		Usage:     "save your uncommitted files and the task, without a commit",
		ArgsUsage: "[NOTE]",
		Description: "Takes a snapshot of the files and the staging, writes checkpoint.md, and saves the\n" +
			"brief for the next context. HEAD, the index and your files stay as they are.\n" +
			"`coco history` lists the checkpoints, and `coco restore ID` brings one back.\n\n" +
			"Example: coco checkpoint \"parser done, tests next\"",
		Flags: append(saveFlags(), &cli.StringFlag{Name: "task", Usage: "correct the task to `TEXT`"}, switchFlag("full", "also show the watch summary"),
			&cli.StringFlag{Name: "to", Usage: "also write it to `FILE`, with the unpushed commits, for another machine", TakesFile: true}),
		Before: argumentsAsNote,
		Action: runCheckpoint,
	}
}

func runCheckpoint(c *cli.Context) error {
	if c.IsSet("task") && text.Line(c.String("task")) == "" {
		return app.Usagef("--task is empty; say what the work is, or leave the flag out")
	}
	if c.IsSet("to") && c.String("to") == "" {
		return app.Usagef("--to is empty; name the file to write")
	}
	return app.Checkpoint(request(c), saveOptions(c), app.CheckpointOptions{Full: c.Bool("full"), To: c.String("to")})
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

func runCommit(c *cli.Context) error { return app.Commit(request(c), saveOptions(c)) }

func recoverCommand() *cli.Command {
	return &cli.Command{
		Name:  "recover",
		Usage: "advise whether to commit or checkpoint now; --apply does it",
		Description: "Without --apply it changes nothing. Whatever commits or overwrites takes a\n" +
			"snapshot first, and `coco undo --own` reverses it.\n\nExample: coco recover --apply",
		Flags:       append(saveFlags(), switchFlag("apply", "carry out the recommendation"), noVerifyFlag()),
		Action:      runRecover,
		Subcommands: []*cli.Command{commitCommand(), checkpointCommand(), listCommand(), restoreCommand(), undoCommand()},
	}
}

func runRecover(c *cli.Context) error {
	return app.Recover(request(c), saveOptions(c), c.Bool("apply"))
}

func includeFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "include", Usage: "also save this `PATH`, though it looks secret, is too large or is another session's", TakesFile: true, KeepSpace: true}
}

func noVerifyFlag() cli.Flag { return switchFlag("no-verify", "pass --no-verify to git commit") }

func saveFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "note", Usage: "`TEXT` for whoever resumes"},
		includeFlag(), switchFlag("with-prompts", "put your prompts in checkpoint.md, which may get committed"),
		sessionFlag(), jsonFlag(),
	}
}

// saveOptions reads the flags that the saving commands share.
func saveOptions(c *cli.Context) recovery.Options {
	return recovery.Options{
		Include: c.StringSlice("include"), Note: c.String("note"), Task: strings.TrimSpace(c.String("task")), Subject: strings.TrimSpace(c.String("message")),
		NoVerify: c.Bool("no-verify"), WithPrompts: c.Bool("with-prompts"),
	}
}

// listCommand, restoreCommand and undoCommand are the earlier names of `history --snapshots`, `restore --exact` and `undo --own`.
func listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Hidden: true, Usage: "list the snapshots, newest first",
		Description: "Example: coco recover list --json",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "session", Usage: "only those of the session with this `ID`"}, jsonFlag()},
		Action:      action(app.ListSnapshots),
	}
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Hidden: true, Usage: "bring back a snapshot's files and staging", ArgsUsage: "[ID]",
		Description: "The default is this work tree's latest checkpoint. The present state is snapshotted\n" +
			"first, and HEAD stays where it is.\n\nExample: coco recover restore 3f9a1c2e",
		Flags: append(snapshotFlags(), switchFlag("dry-run", "show what would change"),
			&cli.StringFlag{Name: "session", Usage: "the latest checkpoint of the session with this `ID`"}, jsonFlag()),
		Action: runRestore,
	}
}

// snapshotFlags adjust the restore of a whole checkpoint.
func snapshotFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("lost", "bring back only the checkpoint's files that are gone, and keep later work"),
		switchFlag("force", "go on if HEAD has moved, and move aside files that are in the way"), includeFlag(),
	}
}

// runMode is for a flag that gives a command another job. It refuses the flags that do not apply to that, and more arguments than it takes.
func runMode(c *cli.Context, mode string, run cli.ActionFunc, maxArgs int, allowed ...string) error {
	for _, flag := range c.Command.Flags {
		if name := flag.Names()[0]; c.IsSet(name) && name != mode && name != "json" && !slices.Contains(allowed, name) {
			return app.Usagef("--%s does not go with --%s; leave one of them out", name, mode)
		}
	}
	if c.NArg() > maxArgs {
		return app.Usagef("--%s does not take %q; see `%s --help`", mode, c.Args().Get(maxArgs), c.Command.HelpName)
	}
	return run(c)
}

func runRestore(c *cli.Context) error {
	if c.NArg() > 1 || (c.NArg() == 1 && c.Args().First() == "") {
		return app.Usagef("restore takes one snapshot id; `coco history --snapshots` shows them")
	}
	return app.RestoreSnapshot(request(c), recovery.RestoreOptions{
		ID: c.Args().First(), Force: c.Bool("force"), OnlyLost: c.Bool("lost"), DryRun: c.Bool("dry-run"), Include: c.StringSlice("include"),
	})
}

func undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Hidden: true, Usage: "reverse coco's last commit or restore",
		Description: "It refuses if later work is in the way.\n\nExample: coco recover undo",
		Flags:       []cli.Flag{switchFlag("dry-run", "show what would change"), jsonFlag()},
		Action:      action(app.UndoRecovery),
	}
}

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "print the task and where it stands, or start an agent on it",
		ArgsUsage: "[AGENT] [SESSION | FILE]",
		Description: "This is the brief, which coco also hands to the next context after a compaction.\n" +
			"Any agent can read it, so a task can move from one to another. An agent that runs\n" +
			"this takes the task over, and gets it again after each compaction.\n\nExample: coco resume codex",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "in", Usage: "start `AGENT` with the brief as its first prompt"}, transcriptFlag(), sessionFlag(), jsonFlag()},
		Before: argumentsAsSource,
		Action: runResume,
	}
}

func runResume(c *cli.Context) error {
	if c.IsSet("in") {
		if err := checkResumeIn(c); err != nil {
			return err
		}
	}
	return app.Resume(request(c), c.String("in"))
}

func checkResumeIn(c *cli.Context) error {
	var startable []string
	for _, adapter := range registry.All() {
		if adapter.StartArgs("") != nil {
			startable = append(startable, adapter.Name())
		}
	}
	switch {
	case !slices.Contains(startable, c.String("in")):
		return app.Usagef("--in %q is no agent that coco can start; name one of %s, or give any other the output of `coco resume`",
			c.String("in"), strings.Join(startable, ", "))
	case c.Bool("json"):
		return app.Usagef("--in starts an agent and prints no brief; leave out --in or --json")
	default:
		return nil
	}
}
