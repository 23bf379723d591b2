package main

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"coco/checks/watch"
	"coco/internal/app"
	"coco/internal/text"
)

func watchCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "watch",
		Usage: "show how closely you have been reviewing the agent's work",
		Description: "It describes; it never advises, blocks or sways another check. What it\n" +
			"records stays on this machine, and holds none of your words.\n\n" +
			"Example: coco watch --json",
		Flags:       []cli.Flag{sessionFlag(), jsonFlag()},
		Action:      action(app.Watch),
		Subcommands: []*cli.Command{watchRecordCommand(), watchAckCommand()},
	}}
}

func watchRecordCommand() *cli.Command {
	return &cli.Command{
		Name:      "record",
		Usage:     "add an observation from another tool",
		ArgsUsage: "TYPE",
		Description: "TYPE is any short name. Of --reasoning only the number of words is kept.\n" +
			"A log that cannot be written gives a warning and exit status 0.\n\n" +
			"Example: coco watch record secondeye_ack --elapsed 3 --finding SE-001",
		Flags: []cli.Flag{
			switchFlag("modified", "the output was changed or refused"),
			&cli.StringFlag{Name: "reasoning", Usage: "the reason given, as `TEXT`"},
			&cli.StringFlag{Name: "elapsed", Usage: "the review took `S` seconds"},
			switchFlag("blocking", "it answers a BLOCKING finding"),
			&cli.StringFlag{Name: "report", Usage: "the report `FILE` that holds the finding", TakesFile: true},
			&cli.StringFlag{Name: "finding", Usage: "the finding's `ID`"},
			sessionFlag(),
		},
		Action: runWatchRecord,
	}
}

func runWatchRecord(c *cli.Context) error {
	seen, err := observationFromFlags(c)
	if err != nil {
		return err
	}
	return app.WatchRecord(request(c), seen)
}

func observationFromFlags(c *cli.Context) (watch.Observation, error) {
	if c.NArg() != 1 || !watch.IsType(c.Args().First()) {
		return watch.Observation{}, app.Usagef("give one TYPE of up to 64 letters, digits, _ and -, such as secondeye_ack")
	}
	words := len(strings.Fields(c.String("reasoning")))
	seen := watch.Observation{
		Type: c.Args().First(), Modified: c.Bool("modified"), Reasoning: words > 0, Words: words,
		Blocking: c.Bool("blocking"), Finding: text.Clip(text.Line(c.String("finding")), 200),
	}
	report := c.String("report")
	if report != "" {
		seen.Report = text.Clip(text.Line(filepath.Base(report)), 200)
	}
	if !c.IsSet("elapsed") {
		return seen, nil
	}
	given := c.String("elapsed")
	elapsed, err := time.ParseDuration(given + "s")
	if err != nil || strings.HasSuffix(given, "m") { // 2m is minutes
		elapsed, err = time.ParseDuration(given)
	}
	if err != nil || elapsed < 0 || elapsed.Seconds() > math.MaxInt32 {
		return seen, app.Usagef("--elapsed %q is no time; give seconds, such as 3 or 12.5", given)
	}
	return seen.Took(elapsed), nil
}

func watchAckCommand() *cli.Command {
	return &cli.Command{
		Name:      "ack",
		Usage:     "go through a SecondEye report's findings, timing each",
		ArgsUsage: "[REPORT]",
		Description: "The default is the newest .cocoplus/lifecycle/secondeye-*.md. The report is\n" +
			"left as it is, so CocoPlus's gate still needs `$secondeye acknowledge`.\n\n" +
			"Example: coco watch ack --blocking-only",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "report", Usage: "the report `FILE`, as REPORT does", TakesFile: true},
			switchFlag("blocking-only", "show only BLOCKING findings"),
			switchFlag("hitl-only", "show only HITL findings"),
			sessionFlag(),
		},
		Action: runWatchAck,
	}
}

func runWatchAck(c *cli.Context) error {
	if c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("report")) {
		return app.Usagef("more than one report was named; give one")
	}
	return app.WatchAck(request(c), app.AckOptions{
		Report: cmp.Or(c.Args().First(), c.String("report")), BlockingOnly: c.Bool("blocking-only"), HITLOnly: c.Bool("hitl-only"),
	})
}
