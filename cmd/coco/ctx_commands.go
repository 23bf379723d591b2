package main

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/app"
	"coco/internal/notes"
	"coco/internal/text"
)

func ctxCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "ctx",
		Usage: "check that the agent's notes in .agent/ are fit for the task",
		Description: "CTX-1 asks for session state under a day old, CTX-2 for a pause after three\n" +
			"failed hypotheses, and CTX-3 for a codebase map before a new module. The\n" +
			"task is the session's prompt or current-task unless --task gives one.\n\n" +
			`Example: coco ctx --task "add a billing service"`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "the work that is about to start, as `TEXT`"},
			switchFlag("fresh", "the developer has said to start fresh"),
			&cli.StringFlag{Name: "brief", Usage: "the codebase map for this task, as a `FILE`"},
			&cli.StringFlag{Name: "minutes", Usage: "the task is scoped to `N` minutes"},
			switchFlag("staged", "judge the staged change alone"),
			&cli.StringFlag{Name: "format", Usage: "print as `NAME`: text, json or ccc"},
			jsonFlag(), strictFlag(), sessionFlag(),
		},
		Action:      runCtx,
		Subcommands: ctxWriteCommands(),
	}}
}

func runCtx(c *cli.Context) error {
	format := strings.ToLower(c.String("format"))
	minutes, notWhole := strconv.Atoi(c.String("minutes")) // the library's own would read 030 as octal
	switch {
	case format != "" && format != "text" && format != "json" && format != "ccc":
		return app.Usagef("unknown format %q; use text, json or ccc", format)
	case c.Bool("json") && format != "" && format != "json":
		return app.Usagef("--json and --format %s ask for different output; give one of them", format)
	case c.IsSet("minutes") && (notWhole != nil || minutes < 1):
		return app.Usagef("--minutes cannot be %q; give a whole number from 1 up", c.String("minutes"))
	case c.IsSet("task") && strings.TrimSpace(c.String("task")) == "":
		return app.Usagef("--task is empty; say what the work is, or leave the flag out")
	}
	req := request(c)
	req.JSON = req.JSON || format == "json"
	options := app.CtxOptions{Task: c.String("task"), Fresh: c.Bool("fresh"), Minutes: minutes, Staged: c.Bool("staged"), AsCCC: format == "ccc"}
	if c.IsSet("brief") {
		options.Brief = new(c.String("brief"))
	}
	return app.Ctx(req, options)
}

func ctxWriteCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "save",
		Usage: "create or refresh SESSION.md and HANDOFF.json",
		Description: "Writes both files in .agent/, and keeps all else that is in them. Git is told\n" +
			"to ignore a file that this creates.\n\n" +
			`Example: coco ctx save --task "Add rate limits" --next "Test the burst case"`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "set current-task to `TEXT`"},
			&cli.StringFlag{Name: "phase", Usage: "set current-phase to `TEXT`"},
			&cli.StringFlag{Name: "next", Usage: "set next-action to `TEXT`"},
			onlyFlag(), sessionFlag(),
		},
		Action: runCtxSave,
	}, {
		Name: "fail", Usage: "record a failed hypothesis", ArgsUsage: "TEXT",
		Description: "Adds it under Failed Hypotheses, so that no later session tries it again.\n\n" +
			`Example: coco ctx fail "The cache is stale — it fails with the cache off too"`,
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxFail,
	}, {
		Name: "pause", Usage: "sum up what is ruled out, which satisfies CTX-2", ArgsUsage: "[TEXT]",
		Description: "Notes a context-hygiene pause under Decisions, with the hypotheses that are\n" +
			"ruled out and, as TEXT, what is confirmed. No hypothesis is removed.\n\n" +
			`Example: coco ctx pause "It fails only behind the proxy"`,
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxPause,
	}, {
		Name: "brief", Usage: "write the codebase map: the files that the task touches", ArgsUsage: "PATH...",
		Description: "Adds files and folders under Current Context, which satisfies CTX-3.\n\n" +
			"Example: coco ctx brief src/auth docs/tokens.md",
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxBrief,
	}}
}

func onlyFlag() cli.Flag {
	return &cli.StringFlag{Name: "only", Usage: "write just `FILE`: SESSION.md or HANDOFF.json"}
}

func runCtxSave(c *cli.Context) error {
	update, err := notesUpdate(c)
	if err != nil {
		return err
	}
	update.Task, update.Phase, update.NextAction = c.String("task"), c.String("phase"), c.String("next")
	return app.CtxSave(request(c), update)
}

func runCtxFail(c *cli.Context) error {
	update, err := notesUpdate(c)
	if err != nil {
		return err
	}
	update.Hypothesis = strings.Join(c.Args().Slice(), " ")
	if notes.IsBlank(update.Hypothesis) {
		return app.Usagef(`no hypothesis was given; say what was ruled out, as in: coco ctx fail "The cache is stale"`)
	}
	return app.CtxFail(request(c), update)
}

func runCtxPause(c *cli.Context) error {
	update, err := notesUpdate(c)
	if err != nil {
		return err
	}
	update.Pause, update.Confirmed = true, text.Line(strings.Join(c.Args().Slice(), " "))
	return app.CtxPause(request(c), update)
}

func runCtxBrief(c *cli.Context) error {
	if !c.Args().Present() {
		return app.Usagef("no path was given; name the files that the task touches, as in: coco ctx brief src/auth")
	}
	update, err := notesUpdate(c)
	if err != nil {
		return err
	}
	return app.CtxBrief(request(c), update)
}

// notesUpdate begins an update of the files that --only allows.
func notesUpdate(c *cli.Context) (update notes.Update, err error) {
	if c.IsSet("only") {
		update.Only = notes.AgentFolder + "/" + filepath.Base(c.String("only"))
		if update.Only != notes.SessionFile && update.Only != notes.HandoffFile {
			return update, app.Usagef("--only cannot be %q; give SESSION.md or HANDOFF.json", c.String("only"))
		}
	}
	return update, nil
}
