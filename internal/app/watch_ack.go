package app

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"coco/checks/watch"
	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/cocoplus"
	"coco/internal/text"
)

// AckOptions are the flags of `coco watch ack`.
type AckOptions struct {
	Report                 string // "" for the newest
	BlockingOnly, HITLOnly bool
}

// WatchAck goes through a SecondEye report's findings, and times each answer.
func WatchAck(req Request, options AckOptions) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	if !s.settings.Watch.Enabled {
		req.Out.Say("%s; nothing was recorded", watchIsOff(s))
		return nil
	}
	report, err := cocoplus.ReadSecondEye(cmp.Or(options.Report, cocoplus.NewestSecondEye(s.ws)))
	if err != nil {
		return err
	}
	walkFindings(s, req.In, report.Only(options.BlockingOnly, options.HITLOnly))
	return nil
}

func walkFindings(s *subject, answers io.Reader, report cocoplus.SecondEye) {
	s.out.Say("%s: %s", screen.Bold(report.Name), text.Count(len(report.Findings), "finding"))
	if len(report.Findings) == 0 {
		return
	}
	s.out.Say("Answer y or n, with a reason after it if you have one. s skips, q quits.")
	input := bufio.NewReader(answers)
	acknowledged, open := 0, 0
	for i, finding := range report.Findings {
		printSecondEyeFinding(s.out, finding, i+1, len(report.Findings))
		shown := clock.Now()
		s.out.Ask("Acknowledge? [Y/n/s/q] ")
		answer, err := input.ReadString('\n')
		answer = strings.ToLower(strings.TrimSpace(answer))
		if answer == "q" || answer == "quit" || (answer == "" && err != nil) {
			break
		}
		if answer == "s" || answer == "skip" {
			continue
		}
		seen := watch.Ack(report, finding, answer, shown, clock.Now())
		recordObservation(s, seen)
		if seen.Modified {
			open++
		} else {
			acknowledged++
		}
	}
	s.out.Say("\n%d acknowledged, %d kept open, %d unanswered. The report is unchanged.", acknowledged, open, len(report.Findings)-acknowledged-open)
}

func printSecondEyeFinding(out *screen.Screen, finding cocoplus.Finding, number, total int) {
	tag := screen.Styled("")
	if finding.Blocking {
		tag = " " + screen.Caution("[BLOCKING]")
	}
	out.Say("\n%s %s%s %s", screen.Faint(fmt.Sprintf("%d/%d", number, total)), screen.Bold(finding.ID), tag, finding.Title)
	for line := range strings.Lines(finding.Text) {
		out.Say("%s", strings.TrimRight("  "+line, " \n"))
	}
}
