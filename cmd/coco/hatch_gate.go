package main

import (
	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
)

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
	s, answers, err := openHatch(c)
	if err != nil {
		return err
	}
	gate, assessment := s.hatchSubject().Gate(answers)
	if !c.Bool("json") {
		say("%s", gate)
	} else if err := printJSON(hatchGateJSON{s.sessionID(), gate, assessment.Level, orEmpty(assessment.Degraded())}); err != nil {
		return err
	}
	return strictly(c, assessment.Level.AtLeast(hatch.Yellow))
}

type hatchGateJSON struct {
	Session  *string     `json:"session"`
	Gate     string      `json:"gate"`
	Level    hatch.Level `json:"level"`
	Degraded []string    `json:"degraded"`
}
