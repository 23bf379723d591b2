package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/app"
	"coco/internal/text"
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

func runHatch(c *cli.Context) error {
	format := strings.ToLower(c.String("format"))
	if format != "" && format != "text" && format != "hatch3r" {
		return app.Usagef("unknown format %q; use text or hatch3r", format)
	}
	answers, err := readAnswers(c)
	if err != nil {
		return err
	}
	return app.Hatch(request(c), answers, format)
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
		return answers, app.Usagef("--then cannot be %q; give delegate or stop", c.String("then"))
	}
	if c.IsSet("issue") {
		answers.Issue, err = strconv.Atoi(strings.TrimPrefix(c.String("issue"), "#"))
		if err != nil || answers.Issue < 1 {
			return answers, app.Usagef("--issue cannot be %q; give the issue's number, such as 42", c.String("issue"))
		}
	}
	if answers.Issue > 0 && answers.NoPost {
		return answers, app.Usagef("--issue and --no-post disagree; give one")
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
				return nil, app.Usagef("--%s names no check %q; the checks are %s", flag, name, strings.Join(hatch.Names(), ", "))
			}
			names = append(names, name)
		}
	}
	return names, nil
}

func hatchScopeCommand() *cli.Command {
	return &cli.Command{
		Name:      "scope",
		Usage:     "say which files the session's task is about",
		ArgsUsage: "[GLOB...]",
		Description: "Globs, files and folders replace the session's scope; without any, it is shown.\n" +
			"They are taken from the present folder.\n\n" +
			"Example: coco hatch scope 'src/auth/**' docs/auth.md",
		Flags:  []cli.Flag{switchFlag("clear", "forget the scope"), sessionFlag(), jsonFlag()},
		Action: runHatchScope,
	}
}

func runHatchScope(c *cli.Context) error {
	if c.Bool("clear") && c.Args().Present() {
		return app.Usagef("--clear takes no globs; give one or the other")
	}
	return app.HatchScope(request(c), c.Bool("clear"))
}

func hatchGateCommand() *cli.Command {
	return &cli.Command{
		Name:  "gate",
		Usage: "tell an unattended run what to do before its next issue",
		Description: "Prints one word: continue (Green), refresh (Yellow or unknown), fresh-agent\n" +
			"(Orange) or partial (Red).\n\n" +
			"Example: coco hatch gate",
		Flags:  append(answerFlags(), sessionFlag(), jsonFlag(), strictFlag()),
		Action: runHatchGate,
	}
}

func runHatchGate(c *cli.Context) error {
	answers, err := readAnswers(c)
	if err != nil {
		return err
	}
	return app.HatchGate(request(c), answers)
}

func hatchHandoffCommand() *cli.Command {
	return &cli.Command{
		Name:  "handoff",
		Usage: "write the task down for a fresh agent, as a hatch3r handoff",
		Description: "The handoff goes to .hatch3r/handoffs/active/. It is built from what the hooks\n" +
			"saw and from .agent/SESSION.md, with credentials masked.\n\n" +
			"Example: coco hatch handoff --issue 42",
		Flags: append(progressFlags(),
			issueFlag("the work item, by its number `N`"),
			&cli.StringFlag{Name: "to", Usage: "to `AGENT`", Value: "hatch3r-implementer"},
			switchFlag("force", "allow a second one within 24 hours"),
			transcriptFlag(), sessionFlag(), jsonFlag(),
		),
		Action: runHatchHandoff,
	}
}

// progressFlags are those of the commands that write the work down.
func progressFlags() []cli.Flag {
	return append(answerFlags(), taskAnswerFlag(), switchFlag("with-prompts", "include the user's prompts word for word"))
}

func runHatchHandoff(c *cli.Context) error {
	if text.Line(c.String("to")) == "" {
		return app.Usagef("--to is empty; name the agent that takes over, or leave the flag out")
	}
	answers, err := readAnswers(c)
	if err != nil {
		return err
	}
	return app.HatchHandoff(request(c), app.HandoffOptions{Answers: answers, WithPrompts: c.Bool("with-prompts"), To: c.String("to"), Force: c.Bool("force")})
}

func hatchPostCommand() *cli.Command {
	return &cli.Command{
		Name:  "post",
		Usage: "show, or send, a progress comment for an issue",
		Description: "Prints the comment and the gh, glab or az commands for the configured platform.\n" +
			"Nothing leaves the machine without --send.\n\n" +
			"Example: coco hatch post --issue 42 --partial",
		Flags: append(progressFlags(),
			issueFlag("the issue or work item, by its number `N`"),
			switchFlag("partial", "mark it PARTIAL, and back to Ready"),
			switchFlag("send", "run the commands"),
			sessionFlag(), jsonFlag(),
		),
		Action: runHatchPost,
	}
}

func runHatchPost(c *cli.Context) error {
	if !c.IsSet("issue") {
		return app.Usagef("no issue is named; give its number with --issue N")
	}
	answers, err := readAnswers(c)
	if err != nil {
		return err
	}
	return app.HatchPost(request(c), app.PostOptions{Answers: answers, WithPrompts: c.Bool("with-prompts"), Partial: c.Bool("partial"), Send: c.Bool("send")})
}
