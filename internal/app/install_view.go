package app

import (
	"path/filepath"
	"strings"

	"coco/install"
	"coco/internal/app/screen"
	"coco/internal/text"
)

// headlines end the report of a run that changed something, or nothing.
type headlines struct{ done, unchanged string }

func printOutcome(req Request, outcome install.Outcome, last headlines) error {
	if req.JSON {
		return printOutcomeJSON(req.Out, outcome, req.DryRun)
	}
	printChanges(req.Out, outcome.Changes, req.DryRun)
	for _, note := range outcome.Notes {
		req.Out.FoldedField(screen.Bold, "note", note)
	}
	for _, step := range outcome.Steps {
		req.Out.FoldedField(screen.Caution, "to do", step.Text)
		if step.Line != "" {
			req.Out.Field("", "%s", screen.Typed(step.Line))
		}
	}
	if len(outcome.Changes)+len(outcome.Notes)+len(outcome.Steps) > 0 {
		req.Out.Say("")
	}
	headline := last.done
	if len(outcome.Changes) == 0 {
		headline = last.unchanged
	} else if req.DryRun {
		headline = "This was a dry run; nothing changed."
	}
	req.Out.Say("%s", text.Wrap(headline, 80))
	return nil
}

// printChanges lines the purposes up in one column. A path too long for that goes without.
func printChanges(out *screen.Screen, changes []install.Change, dryRun bool) {
	const room = 80 - screen.LabelWidth - 2
	if !dryRun {
		changes = foldSkills(changes)
	}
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
			out.Field(action, "%s%s  %s", path, strings.Repeat(" ", gap), screen.Faint(change.Purpose))
		} else {
			out.Field(action, "%s", path)
		}
	}
}

// foldSkills makes one line of the skills and commands in a folder, which would otherwise fill the screen.
func foldSkills(changes []install.Change) []install.Change {
	var folded []install.Change
	var previous install.Change
	for _, change := range changes {
		group := change
		for _, start := range []string{"skills/coco-", "commands/coco-", "prompts/coco-"} {
			if folder, _, found := strings.Cut(filepath.ToSlash(change.Path), start); found {
				group.Path = folder + start + "*"
			}
		}
		if group == previous {
			folded[len(folded)-1] = group
		} else {
			folded = append(folded, change)
		}
		previous = group
	}
	return folded
}

func printOutcomeJSON(out *screen.Screen, outcome install.Outcome, dryRun bool) error {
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
	return out.JSON(report)
}
