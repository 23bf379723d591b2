package main

import (
	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/text"
)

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

func openProgress(c *cli.Context) (*subject, *hatch.Progress, error) {
	s, answers, err := openHatch(c)
	if err != nil {
		return nil, nil, err
	}
	progress, err := s.hatchSubject().Progress(answers, c.Bool("with-prompts"))
	return s, progress, err
}

func runHatchHandoff(c *cli.Context) error {
	if text.Line(c.String("to")) == "" {
		return usagef("--to is empty; name the agent that takes over, or leave the flag out")
	}
	s, progress, err := openProgress(c)
	if err != nil {
		return err
	}
	written, err := progress.WriteHandoff(c.String("to"), c.Bool("force"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(struct {
			Session *string     `json:"session"`
			Path    string      `json:"path"`
			Level   hatch.Level `json:"level"`
		}{s.sessionID(), written, progress.Level})
	}
	field("Session", "%s", s.sessionLine())
	field("Level", "%s", hatchTint(progress.Level)(progress.Level.Title()))
	say("Wrote %s", written)
	say("Give that file to the next agent as its task.")
	return nil
}
