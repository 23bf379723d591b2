package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/app"
	"coco/internal/task/recall"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "show the session at a glance, and what to do next (the default)",
		Description: "`coco` by itself does the same.\n\nExample: coco status --json",
		Flags:       []cli.Flag{sessionFlag(), jsonFlag()},
		Action:      action(app.Status),
	}
}

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "sum up a session: prompts, files, commits, tests and notices",
		ArgsUsage: "[SESSION | FILE]",
		Description: "It reads the live session, or an agent's transcript FILE, and then lists the\n" +
			"notices that coco would have given. With no session on record it takes this\n" +
			"folder's latest transcript, so it needs no install and no repository.\n\n" +
			"Example: coco report ~/.claude/projects/my-app/1d1cb99d.jsonl",
		Flags:  []cli.Flag{switchFlag("all", "list everything, not one screen"), transcriptFlag(), sessionFlag(), jsonFlag()},
		Before: argumentsAsSource,
		Action: runReport,
	}
}

func runReport(c *cli.Context) error { return app.Report(request(c), c.Bool("all")) }

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "open a session as a page, with its diffs, and pick what to undo",
		ArgsUsage: "[SESSION | FILE]",
		Description: "The page is one private file that loads nothing. Tick steps or hunks in it, and it\n" +
			"gives the `coco undo` command that drops them. From an agent's transcript FILE it\n" +
			"shows what that holds, so it needs no install.\n\n" +
			"Example: coco review --out ~/last-night.html",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write the page to `FILE`, and open nothing"}, transcriptFlag(), sessionFlag(), jsonFlag(),
		},
		Before: argumentsAsSource,
		Action: runReview,
	}
}

func runReview(c *cli.Context) error {
	if c.IsSet("out") && strings.Trim(c.String("out"), "- ") == "" {
		return app.Usagef("--out takes the name of a file, such as ~/review.html")
	}
	return app.Review(request(c), c.String("out"))
}

func sessionsCommand() *cli.Command {
	return &cli.Command{
		Name:  "sessions",
		Usage: "list the recent sessions, those that need you first",
		Description: "The last week's sessions of this repository and its worktrees. Those that coco's\n" +
			"hooks never saw are read from the agents' transcripts, so it needs no install.\n\n" +
			"Example: coco sessions --all",
		Flags: []cli.Flag{
			switchFlag("all", "those of the whole machine"),
			&cli.StringFlag{Name: "session", Usage: "only the one whose id starts with `ID`"}, jsonFlag(),
		},
		Action: runSessions,
	}
}

func runSessions(c *cli.Context) error { return app.Sessions(request(c), c.Bool("all")) }

func recallCommand() *cli.Command {
	return &cli.Command{
		Name:      "recall",
		Usage:     "search what was said and done in past sessions",
		ArgsUsage: "WORDS...",
		Description: "It searches your words, the agent's, commands and errors, in this project's\n" +
			"sessions of every agent, also from before each compaction. It reads the agents'\n" +
			"own transcripts, so it needs no install. Secrets are masked. Put -- before\n" +
			"words that start with a dash.\n\n" +
			"Example: coco recall staging database port",
		Flags: []cli.Flag{
			switchFlag("all", "search every project on this machine"),
			&cli.IntFlag{Name: "limit", Value: recall.UsualLimit, Usage: "give at most `N` passages"},
			&cli.StringFlag{Name: "session", Usage: "only the session whose id starts with `ID`"}, jsonFlag(),
		},
		Action: runRecall,
	}
}

func runRecall(c *cli.Context) error { return app.Recall(request(c), c.Bool("all"), c.Int("limit")) }

func healthCommand() *cli.Command {
	return &cli.Command{
		Name:      "health",
		Usage:     "show how full the agent's context window is",
		ArgsUsage: "[SESSION | FILE]",
		Description: "With a transcript FILE it needs no install and no repository.\n\n" +
			"Example: coco health ~/.claude/projects/my-app/1d1cb99d.jsonl",
		Flags: []cli.Flag{
			transcriptFlag(), windowFlag(), sessionFlag(), jsonFlag(), strictFlag(),
		},
		Before: argumentsAsSource,
		Action: action(app.Health),
	}
}

func windowFlag() cli.Flag {
	return &cli.StringFlag{Name: "window", Usage: "the window, in `N` tokens"}
}

func timelineCommand() *cli.Command {
	return &cli.Command{
		Name: "timeline", Usage: "draw the context over time, and say what filled it", ArgsUsage: "[SESSION | FILE]",
		Description: "With no FILE it reads this repository's latest transcript. It needs no install.\n\n" +
			"Example: coco timeline",
		Flags:  []cli.Flag{windowFlag(), sessionFlag(), jsonFlag()},
		Action: runTimeline,
	}
}

func runTimeline(c *cli.Context) error {
	if c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("session")) {
		return app.Usagef("timeline reads one transcript; give a FILE or --session, not more")
	}
	req := request(c)
	switch flag, value := sourceFlag(c.Args().First()); flag {
	case "session":
		req.Session = value
	case "transcript":
		req.Transcript = value
	default:
		req.Transcript = c.Args().First() // reading it says what is wrong
	}
	return app.Timeline(req)
}

func statusLineCommand() *cli.Command {
	return &cli.Command{
		Name: "statusline", Usage: "print how full the context is, for the agent's status line",
		Description: "It reads the agent's status-line input if there is any, and otherwise reports on the\n" +
			"session last active here. `coco install --statusline` sets it up.\n\nExample: coco statusline",
		Flags:  []cli.Flag{sessionFlag(), jsonFlag()},
		Action: action(app.StatusLine),
	}
}
