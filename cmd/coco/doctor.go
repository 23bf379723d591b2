package main

import (
	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/clock"
	"coco/internal/text"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "test that the install works, and say how to fix it if not",
		Description: "Sends a test event through each installed command, and checks git hooks, trust,\n" +
			"settings and recent hook errors. It exits 1 on a fault, and gives the fix.\n\n" +
			"Example: coco doctor --json",
		Flags:  []cli.Flag{switchFlag("user", "check only the install for all your repositories"), jsonFlag()},
		Action: runDoctor,
	}
}

type doctorReport struct {
	Faults int             `json:"faults"`
	Checks []install.Check `json:"checks"`
}

func runDoctor(c *cli.Context) error {
	checks, err := install.DoctorIn(".", c.Bool("user"), clock.Now())
	if err != nil {
		return err
	}
	report := doctorReport{Checks: checks}
	for _, check := range report.Checks {
		if check.Status == install.Fault {
			report.Faults++
		}
	}
	if c.Bool("json") {
		err = printJSON(report)
	} else {
		report.print()
	}
	if err == nil && report.Faults > 0 {
		return errFindings
	}
	return err
}

func (r doctorReport) print() {
	tints := map[install.Status]func(string) styled{install.OK: good, install.Note: caution, install.Fault: bad}
	for i, check := range r.Checks {
		if i == 0 || check.Subject != r.Checks[i-1].Subject {
			say("%s", bold(check.Title))
		}
		foldedField(tints[check.Status], "  "+string(check.Status), check.Detail)
		if check.Fix != "" {
			foldedField(bold, "  fix", check.Fix)
		}
		if check.Line != "" {
			field("", "%s", typed(check.Line))
		}
	}
	if r.Faults == 0 {
		say("\nNo faults.")
	} else {
		say("\n%s.", bad(text.Count(r.Faults, "fault")))
	}
}
