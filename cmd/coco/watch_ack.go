package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/watch"
	"coco/internal/clock"
	"coco/internal/cocoplus"
	"coco/internal/text"
)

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
		return usagef("more than one report was named; give one")
	}
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	if !s.settings.Watch.Enabled {
		say("%s; nothing was recorded", s.watchIsOff())
		return nil
	}
	report, err := cocoplus.ReadSecondEye(cmp.Or(c.Args().First(), c.String("report"), cocoplus.NewestSecondEye(s.ws)))
	if err != nil {
		return err
	}
	s.walkFindings(report.Only(c.Bool("blocking-only"), c.Bool("hitl-only")))
	return nil
}

func (s *subject) walkFindings(report cocoplus.SecondEye) {
	say("%s: %s", bold(report.Name), text.Count(len(report.Findings), "finding"))
	if len(report.Findings) == 0 {
		return
	}
	say("Answer y or n, with a reason after it if you have one. s skips, q quits.")
	input := bufio.NewReader(os.Stdin)
	acknowledged, open := 0, 0
	for i, finding := range report.Findings {
		printSecondEyeFinding(finding, i+1, len(report.Findings))
		shown := clock.Now()
		fmt.Print("Acknowledge? [Y/n/s/q] ")
		typed, err := input.ReadString('\n')
		typed = strings.ToLower(strings.TrimSpace(typed))
		if typed == "q" || typed == "quit" || (typed == "" && err != nil) {
			break
		}
		if typed == "s" || typed == "skip" {
			continue
		}
		seen := watch.Ack(report, finding, typed, shown, clock.Now())
		s.recordObservation(seen)
		if seen.Modified {
			open++
		} else {
			acknowledged++
		}
	}
	say("\n%d acknowledged, %d kept open, %d unanswered. The report is unchanged.", acknowledged, open, len(report.Findings)-acknowledged-open)
}

func printSecondEyeFinding(finding cocoplus.Finding, number, total int) {
	tag := styled("")
	if finding.Blocking {
		tag = " " + caution("[BLOCKING]")
	}
	say("\n%s %s%s %s", faint(fmt.Sprintf("%d/%d", number, total)), bold(finding.ID), tag, finding.Title)
	for line := range strings.Lines(finding.Text) {
		say("%s", strings.TrimRight("  "+line, " \n"))
	}
}
