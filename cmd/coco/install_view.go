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
	for _, change := range outcome.Changes {
		action := change.Action
		if c.Bool("dry-run") {
			action = strings.TrimSuffix(action, "d")
		}
		purpose := change.Purpose
		if labelWidth+len(change.Path)+2+len(purpose) > 80 {
			purpose = ""
		}
		field(action, "%s%s", text.Path(change.Path), faint(strings.TrimRight("  "+purpose, " ")))
	}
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

// foldedField prints a sentence beside its label, within 80 columns.
func foldedField(tint func(string) styled, label, sentence string) {
	lines := strings.ReplaceAll(text.Wrap(sentence, 80-labelWidth), "\n", "\n"+strings.Repeat(" ", labelWidth))
	say("%s%s%s", tint(label), strings.Repeat(" ", labelWidth-len(label)), lines)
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
