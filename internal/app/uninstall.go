package app

import (
	"coco/install"
	"coco/internal/workspace"
)

// Uninstall takes coco out of this repository, and with purge deletes what it stored.
func Uninstall(req Request, purge bool) error {
	ws, err := workspace.ToInstallIn(".")
	if err != nil {
		return err
	}
	outcome, err := install.Uninstall(ws, install.UninstallOptions{Purge: purge, DryRun: req.DryRun})
	if err != nil {
		return err
	}
	return printOutcome(req, outcome, headlines{done: "Uninstalled.", unchanged: "coco is not installed here; nothing changed."})
}

// UninstallForUser takes out the install for all the user's repositories.
func UninstallForUser(req Request) error {
	outcome, err := install.UninstallForUser(req.DryRun)
	if err != nil {
		return err
	}
	return printOutcome(req, outcome, headlines{
		done:      "Uninstalled from your home. A repository's own install stays.",
		unchanged: "coco is not installed in your home; nothing changed.",
	})
}
