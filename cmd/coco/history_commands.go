package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"coco/internal/app"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Aliases: []string{"log"}, Usage: "list each change to your files, among the tests and commits", ArgsUsage: "[PATH...]",
		Description: "coco takes a step round each command and edit of the agent's, and keeps the files in\n" +
			"a private store outside the repository. `coco diff`, `coco undo` and `coco restore`\n" +
			"take the ids.\n\nExample: coco history src/orders.go",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Usage: "show `N` steps; 0 shows all", DefaultText: "25, or all with --json"},
			patchFlag("add each step's diff"),
			switchFlag("all", "take in every project on this machine, deleted ones too"),
			switchFlag("snapshots", "list the checkpoints and the other snapshots in git, which outlast their steps"),
			switchFlag("cover", "say whether PATH, or this project, would come back if an agent destroyed it"),
			switchFlag("forget", "let go for good of what step ID changed, or of every version of PATH"),
			switchFlag("purge", "delete the history"), dryRunFlag(),
			&cli.StringFlag{Name: "session", Usage: "only the steps of the session with this `ID`"}, jsonFlag(),
		},
		Action: runHistory,
	}
}

func runHistory(c *cli.Context) error {
	if c.Bool("snapshots") {
		return runMode(c, "snapshots", action(app.ListSnapshots), 0, "session")
	}
	modes := slices.DeleteFunc([]string{"cover", "forget", "purge"}, func(flag string) bool { return !c.Bool(flag) })
	switch {
	case len(modes) > 1:
		return app.Usagef("--%s and --%s do different things; give one", modes[0], modes[1])
	case c.Bool("cover") && c.NArg() > 1:
		return app.Usagef("--cover takes one path, or none for the whole project")
	case c.Bool("cover"):
		return app.Cover(request(c))
	case c.Bool("forget") && !c.Args().Present():
		return app.Usagef("--forget takes a step's id or a path; `coco history` lists both")
	case c.Bool("forget"):
		return app.Forget(request(c))
	case c.Int("limit") < 0, (c.Bool("purge") || c.Bool("all")) && c.Args().Present(), c.Bool("purge") && c.IsSet("session"):
		return app.Usagef("--purge and --all are about whole histories and take no path, and --limit is 0 or more; see `coco history --help`")
	case c.Bool("purge"):
		return app.Purge(request(c), c.Bool("all"))
	}
	options := app.HistoryOptions{Limit: c.Int("limit"), All: c.Bool("all"), Patch: c.Bool("patch")}
	if !c.IsSet("limit") && !c.Bool("json") {
		options.Limit = app.ShownSteps
	}
	return app.History(request(c), options)
}

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "show what the agent changed in its last turn", ArgsUsage: "[ID | A..B] [PATH...]",
		Description: "The default is the latest turn that changed files. An id from `coco history` picks one\n" +
			"step. A..B is all that changed after step A, up to B or else the present.\n\nExample: coco diff --since-green --stat",
		Flags: []cli.Flag{
			turnFlag("show turn `N`, or with no number the step's whole turn"),
			switchFlag("since-green", "show all that has changed since the tests last passed"),
			switchFlag("stat", "count the changed lines of each file"), sessionFlag(), jsonFlag(),
		},
		Action: runDiff,
	}
}

func runDiff(c *cli.Context) error {
	req := request(c)
	isTurn, turn, err := turnOf(c, &req)
	if err != nil {
		return err
	}
	return app.Diff(req, app.DiffOptions{Turn: isTurn, TurnNumber: turn, SinceGreen: c.Bool("since-green"), Stat: c.Bool("stat")})
}

func blameCommand() *cli.Command {
	return &cli.Command{
		Name: "blame", Usage: "show which step and prompt wrote each line of a file", ArgsUsage: "FILE",
		Description: "It follows the file through renames, commits and your own edits. A line that is older\n" +
			"than the history has its git commit.\n\nExample: coco blame src/orders.go",
		Flags: []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return app.Usagef("blame takes one file, as in `coco blame src/orders.go`")
			}
			return app.Blame(request(c))
		},
	}
}

func historyUndoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Usage: "reverse the agent's last change, or any steps and hunks, and keep later edits", ArgsUsage: "[ID[:N]...] [PATH...]",
		Description: "The default is the agent's latest step that changed files. Files and staging come\n" +
			"back, and HEAD stays where it is. ID:N is the Nth hunk of `coco diff ID`. On a conflict\n" +
			"nothing is changed. An undo is a step too: undo it by its id to redo.\n\nExample: coco undo kqzt12 kqzt15:2",
		Flags: []cli.Flag{
			patchFlag("ask about each hunk of the step, or of the last turn"),
			turnFlag("reverse turn `N`, or with no number the step's whole turn"),
			switchFlag("own", "reverse coco's own last commit or restore, unless later work is in the way"),
			switchFlag("unsure", "also reverse the files that someone else may have changed meanwhile"),
			dryRunFlag(), sessionFlag(), jsonFlag(),
		},
		Action: runHistoryUndo,
	}
}

func runHistoryUndo(c *cli.Context) error {
	if c.Bool("own") {
		return runMode(c, "own", action(app.UndoRecovery), 0, "dry-run")
	}
	if c.Bool("patch") && c.Bool("json") {
		return app.Usagef("-p asks questions, and --json has no room for them; name the hunks as ID:N")
	}
	req := request(c)
	isTurn, turn, err := turnOf(c, &req)
	if err != nil {
		return err
	}
	return app.Undo(req, app.UndoOptions{Turn: isTurn, TurnNumber: turn, Unsure: c.Bool("unsure"), Patch: c.Bool("patch")})
}

func historyRestoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "put files back as they were at some earlier point", ArgsUsage: "ID [PATH...] | --last-green [CHECK]",
		Description: "The files are as the step left them, or as it found them if it discarded work or only\n" +
			"deleted. Unlike `coco undo`, this replaces later edits; it is a step itself, and can\n" +
			"be undone. HEAD stays where it is.\n\nExample: coco restore kqzt42 src/orders.go --to /tmp/old",
		Flags: slices.Concat([]cli.Flag{
			switchFlag("last-green", "in place of an id: as they were when the tests, or CHECK, last passed"),
			switchFlag("before", "take the files as the step found them"),
			&cli.IntFlag{Name: "before-turn", Usage: "in place of an id: the files that the session has changed, as before its turn `N`", DefaultText: "none"},
			&cli.IntFlag{Name: "before-call", Usage: "the same, as before its call `N`", DefaultText: "none"},
			&cli.StringFlag{Name: "to", Usage: "write the files into `DIR`, and leave the work tree alone"},
			&cli.StringFlag{Name: "from", Usage: "in place of an id: take in the work and the task that another machine wrote to `FILE`", TakesFile: true},
			switchFlag("exact", "match checkpoint ID, or the latest: also restore the staging, and delete newer files"),
		}, snapshotFlags(), []cli.Flag{dryRunFlag(), sessionFlag(), jsonFlag()}),
		Action: runHistoryRestore,
	}
}

func runHistoryRestore(c *cli.Context) error {
	if c.IsSet("from") {
		return runMode(c, "from", runReceive, 0, "force", "dry-run")
	}
	for _, mode := range []string{"exact", "lost"} {
		if c.Bool(mode) {
			return runMode(c, mode, runRestore, 1, "force", "include", "dry-run", "session")
		}
	}
	if c.IsSet("force") || c.IsSet("include") {
		return app.Usagef("--force and --include are for a whole checkpoint; add --exact or --lost")
	}
	bySession := c.IsSet("before-turn") || c.IsSet("before-call")
	if c.Bool("last-green") && (bySession || c.Bool("before")) {
		return app.Usagef("--last-green and --before each name a moment; give one")
	}
	if c.IsSet("to") && c.String("to") == "" {
		return app.Usagef("--to takes the folder to write into")
	}
	if c.Bool("last-green") {
		return app.RestoreGreen(request(c), app.RestoreOptions{To: c.String("to")})
	}
	if !bySession && c.Args().First() == "" {
		return app.Usagef("restore takes the id of a step or a checkpoint; `coco history` shows them.\n" +
			"Without an id, `coco undo` reverses the agent's last change, and `coco restore --exact` brings back the latest checkpoint")
	}
	return app.Restore(request(c), app.RestoreOptions{
		Before: c.Bool("before"), To: c.String("to"),
		BySession: bySession, BeforeTurn: c.Int("before-turn"), BeforeCall: c.Int("before-call"),
	})
}

func runReceive(c *cli.Context) error {
	if c.String("from") == "" {
		return app.Usagef("--from is empty; name the file that `coco checkpoint --to FILE` wrote")
	}
	return app.Receive(request(c), c.String("from"), c.Bool("force"))
}
