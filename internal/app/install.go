package app

import (
	"strings"

	"coco/install"
	"coco/internal/workspace"
)

// Install adds coco to this repository or folder, or to all that the user has.
func Install(req Request, options install.Options, forUser bool) error {
	outcome, err := installAsAsked(forUser, options)
	if err != nil {
		return err
	}
	var titles []string
	for _, setup := range outcome.Agents {
		titles = append(titles, setup.Title)
	}
	agents := strings.Join(titles, ", ")
	if forUser {
		agents += " in all your repositories"
	}
	return printOutcome(req, outcome, headlines{
		done:      "Installed for " + agents + ". `coco doctor` checks that it works.",
		unchanged: "Already installed for " + agents + "; nothing changed.",
	})
}

func installAsAsked(forUser bool, options install.Options) (install.Outcome, error) {
	if forUser && options.Shared {
		return install.Outcome{}, Usagef("--user writes in your home and --shared in a repository; pass one of them")
	}
	if forUser {
		return install.ForUser(options)
	}
	ws, err := workspace.ToInstallIn(".")
	if err != nil {
		return install.Outcome{}, err
	}
	return install.Install(ws, options)
}
