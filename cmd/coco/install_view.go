package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"coco/install"
	"coco/internal/text"
)

// headlines end the report of a run that changed something, or nothing.
type headlines struct{ done, unchanged string }

func printOutcome(c *cli.Context, outcome install.Outcome, last headlines) error {
	if c.Bool("json") {
		return printOutcomeJSON(outcome, c.Bool("dry-run"))
	}
	printChanges(outcome.Changes, c.Bool("dry-run"))
	for _, note := range outcome.Notes {
		foldedField(bold, "note", note)
	}
	for _, step := range outcome.Steps {
		foldedField(caution, "to do", step.Text)
		if step.Line != "" {
			field("", "%s", typed(step.Line))
		}
	}
	if len(outcome.Changes)+len(outcome.Notes)+len(outcome.Steps) > 0 {
		say("")
	}
	headline := last.done
	if len(outcome.Changes) == 0 {
		headline = last.unchanged
	} else if c.Bool("dry-run") {
		headline = "This was a dry run; nothing changed."
	}
	say("%s", text.Wrap(headline, 80))
	return nil
}

// printChanges lines the purposes up in one column. A path too long for that goes without.
func printChanges(changes []install.Change, dryRun bool) {
	const room = 80 - labelWidth - 2
	column, longest := 0, 0
	for _, change := range changes {
		longest = max(longest, len(change.Purpose))
	}
	for _, change := range changes {
		width := text.Columns(text.Path(change.Path))
		if width+longest <= room {
			column = max(column, width)
		}
	}
	for _, change := range changes {
		action, path := change.Action, text.Path(change.Path)
		if dryRun {
			action = strings.TrimSuffix(action, "d")
		}
		gap := column - text.Columns(path)
		if gap >= 0 {
			field(action, "%s%s  %s", path, strings.Repeat(" ", gap), faint(change.Purpose))
		} else {
			field(action, "%s", path)
		}
	}
}

func printOutcomeJSON(outcome install.Outcome, dryRun bool) error {
	report := struct {
		DryRun  bool             `json:"dry_run"`
		Agents  []string         `json:"agents,omitempty"`
		Changes []install.Change `json:"changes"`
		Steps   []install.Step   `json:"steps"`
		Notes   []string         `json:"notes"`
	}{dryRun, nil, orEmpty(outcome.Changes), orEmpty(outcome.Steps), orEmpty(outcome.Notes)}
	for _, setup := range outcome.Agents {
		report.Agents = append(report.Agents, setup.Name)
	}
	return printJSON(report)
}
