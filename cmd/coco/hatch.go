package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/errand"
	"coco/internal/session"
)

func hatchCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "hatch",
		Usage: "check whether the agent is stuck, drifting or forgetting",
		Description: "Five checks (recall, progress, errors, files, scope) rest on what the hooks\n" +
			"saw. An answer given by flag holds for this run, and the worse one wins.\n" +
			"--then applies at Orange and Red, and --issue and --no-post when stopping.\n\n" +
			"Example: coco hatch --degraded recall",
		Flags: append(answerFlags(),
			&cli.StringSliceFlag{Name: "contradiction", Usage: "what disagrees, in `TEXT`"},
			taskAnswerFlag(),
			&cli.StringFlag{Name: "then", Usage: "the `CHOICE`: delegate or stop"},
			issueFlag("add the step to post on issue `N`"),
			switchFlag("no-post", "leave out the step to post"),
			&cli.StringFlag{Name: "format", Usage: "print as `NAME`: text, or hatch3r, which an agent gets and which adds its sub-agent line"},
			transcriptFlag(), sessionFlag(), jsonFlag(), strictFlag(),
		),
		Subcommands: []*cli.Command{hatchScopeCommand(), hatchHandoffCommand(), hatchGateCommand(), hatchPostCommand()},
		Action:      runHatch,
	}}
}

func answerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "degraded", Usage: "declare `NAME` degraded"},
		&cli.StringSliceFlag{Name: "healthy", Usage: "declare `NAME` healthy"},
	}
}

func taskAnswerFlag() cli.Flag {
	return &cli.StringFlag{Name: "task", Usage: "the task, in `TEXT`"}
}

func issueFlag(usage string) cli.Flag { return &cli.StringFlag{Name: "issue", Usage: usage} }

func readAnswers(c *cli.Context) (answers hatch.Answers, err error) {
	answers = hatch.Answers{Task: c.String("task"), Then: strings.ToLower(c.String("then")), NoPost: c.Bool("no-post")}
	answers.Contradictions = slices.DeleteFunc(c.StringSlice("contradiction"), func(s string) bool { return strings.TrimSpace(s) == "" })
	if c.IsSet("then") && answers.Then != "delegate" && answers.Then != "stop" {
		return answers, usagef("--then cannot be %q; give delegate or stop", c.String("then"))
	}
	if c.IsSet("issue") {
		answers.Issue, err = strconv.Atoi(strings.TrimPrefix(c.String("issue"), "#"))
		if err != nil || answers.Issue < 1 {
			return answers, usagef("--issue cannot be %q; give the issue's number, such as 42", c.String("issue"))
		}
	}
	if answers.Issue > 0 && answers.NoPost {
		return answers, usagef("--issue and --no-post disagree; give one")
	}
	answers.Degraded, err = checkNames(c, "degraded")
	if err == nil {
		answers.Healthy, err = checkNames(c, "healthy")
	}
	return answers, err
}

func checkNames(c *cli.Context, flag string) ([]string, error) {
	var names []string
	for _, list := range c.StringSlice(flag) {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			name = strings.TrimSpace(name)
			if !slices.Contains(hatch.Names(), name) {
				return nil, usagef("--%s names no check %q; the checks are %s", flag, name, strings.Join(hatch.Names(), ", "))
			}
			names = append(names, name)
		}
	}
	return names, nil
}

// openHatch is how each hatch command that assesses begins.
func openHatch(c *cli.Context) (*subject, hatch.Answers, error) {
	answers, err := readAnswers(c)
	if err != nil {
		return nil, answers, err
	}
	if !hasFlag(c.Command, "transcript") {
		s, err := openFolderSubject(c)
		return s, answers, err
	}
	s, err := openSubjectOrTranscript(c)
	if err == nil && s.session == nil {
		_, err = findFolder()
	}
	return s, answers, err
}

func (s *subject) hatchSubject() hatch.Subject {
	s.recheckFiles()
	subject := hatch.Subject{Workspace: s.ws, Session: s.session, Settings: s.settings.Hatch, Gauge: s.gauge(), Now: s.now}
	if s.session == nil {
		subject.Session = new(session.Record)
	}
	return subject
}

func runHatch(c *cli.Context) error {
	format := strings.ToLower(c.String("format"))
	if format != "" && format != "text" && format != "hatch3r" {
		return usagef("unknown format %q; use text or hatch3r", format)
	}
	s, answers, err := openHatch(c)
	if err != nil {
		return err
	}
	report := s.hatchSubject().Report(answers)
	if c.Bool("json") {
		err = printJSON(s.hatchJSON(report))
	} else {
		s.printHatch(report)
		if format == "hatch3r" || (format == "" && s.byAgent) {
			printSubAgents(report.SubAgents)
		}
	}
	if s.session != nil && !s.isReplay() && report.Level != hatch.Unknown {
		if err := updateSession(s, errand.Assessment, report.Assessment, func(state *session.Record) { hatch.Remember(state, report.Assessment, s.now) }); err != nil {
			warn(errors.New("this assessment was not kept for the next to compare with: " + err.Error()))
		}
	}
	if err != nil {
		return err
	}
	return strictly(c, report.Level.AtLeast(hatch.Yellow))
}
