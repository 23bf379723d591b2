package app

import (
	"coco/install"
	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/text"
)

type doctorReport struct {
	Faults int             `json:"faults"`
	Checks []install.Check `json:"checks"`
}

// Doctor tests the install, or only the one for all the user's repositories.
func Doctor(req Request, onlyUser bool) error {
	checks, err := install.DoctorIn(".", onlyUser, clock.Now())
	if err != nil {
		return err
	}
	report := doctorReport{Checks: checks}
	for _, check := range report.Checks {
		if check.Status == install.Fault {
			report.Faults++
		}
	}
	if req.JSON {
		err = req.Out.JSON(report)
	} else {
		report.print(req.Out)
	}
	if err == nil && report.Faults > 0 {
		return ErrFindings
	}
	return err
}

func (r doctorReport) print(out *screen.Screen) {
	tints := map[install.Status]func(string) screen.Styled{install.OK: screen.Good, install.Note: screen.Caution, install.Fault: screen.Bad}
	for i, check := range r.Checks {
		if i == 0 || check.Subject != r.Checks[i-1].Subject {
			out.Say("%s", screen.Bold(check.Title))
		}
		out.FoldedField(tints[check.Status], "  "+string(check.Status), check.Detail)
		if check.Fix != "" {
			out.FoldedField(screen.Bold, "  fix", check.Fix)
		}
		if check.Line != "" {
			out.Field("", "%s", screen.Typed(check.Line))
		}
	}
	if r.Faults == 0 {
		out.Say("\nNo faults.")
	} else {
		out.Say("\n%s.", screen.Bad(text.Count(r.Faults, "fault")))
	}
}
