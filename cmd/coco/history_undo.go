package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
)

func historyUndoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Usage: "reverse the agent's last change, or any one, and keep later edits", ArgsUsage: "[ID] [PATH...]",
		Description: "The default is the agent's latest step that changed files. Files and staging come\n" +
			"back, and HEAD stays where it is. On a conflict nothing is changed. An undo is a step\n" +
			"too: undo it by its id to redo.\n\nExample: coco undo --turn --dry-run",
		Flags:  []cli.Flag{switchFlag("turn", "reverse the step's whole turn"), dryRunFlag(), sessionFlag(), jsonFlag()},
		Action: runHistoryUndo,
	}
}

func runHistoryUndo(c *cli.Context) error {
	s, wanted, err := openSelection(c)
	if err != nil {
		return err
	}
	wanted.Turn = c.Bool("turn")
	undone, err := s.history.Undo(wanted, c.Bool("dry-run"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return errors.Join(printJSON(struct {
			Undone []stepJSON `json:"undone"`
			rewriteJSON
		}{newStepsJSON(undone.Steps), newRewriteJSON(c, undone.Rewritten)}), failureOf(undone.Rewritten))
	}
	first := undone.Steps[0]
	what := compose("step %s (%s)", bold(first.ID), summaryOf(first.Step, 60))
	if wanted.Turn {
		what = compose("turn %d (%s)", first.Turn, text.Count(len(undone.Steps), "step"))
	}
	if s.ws != nil && s.history.Root() != s.ws.Root {
		what = compose("%s in %s", what, s.history.Root())
	}
	switch {
	case !slices.ContainsFunc(undone.Steps, func(step history.Listed) bool { return step.UndoneBy == "" }):
		say("Nothing to do: %s is undone already. %s redoes it.", what, inline("coco undo "+first.UndoneBy))
	case undone.IsEmpty():
		say("Nothing to do: the files are as they were before %s.", what)
	case len(undone.Written)+len(undone.Deleted)+len(undone.Restaged) == 0:
		say("%s %s.", caution("Cannot undo"), what)
	case len(undone.Failed) > 0:
		say("%s part of %s.", didOrWould(c, "Undid", "Would undo"), what)
	default:
		say("%s %s.", didOrWould(c, "Undid", "Would undo"), what)
	}
	if first.By == history.ByAgent && !undone.IsEmpty() {
		say("  %s", faint(text.Clip(turnHeading(placedStep{Listed: first}), screenWidth()-2)))
	}
	printRewrite(c, undone.Rewritten)
	head := undone.Head
	if head != nil && !undone.IsEmpty() {
		printHeadHint(*head, undone.Steps[len(undone.Steps)-1].To)
	}
	return failureOf(undone.Rewritten)
}

// printHeadHint leaves moving HEAD to the user. Both commands keep the files and the staging.
func printHeadHint(was, became git.Head) {
	command := "git reset --soft " + git.Short(was.Commit)
	if was.Branch != became.Branch && was.Branch != "" {
		command = "git symbolic-ref HEAD " + shell.Quote("refs/heads/"+was.Branch)
	}
	if was.Commit != "" {
		say("  HEAD was not moved. Before, it was %s; %s goes back there.", was.Describe(), inline(command))
	}
}

func printRewrite(c *cli.Context, done history.Rewritten) {
	dryRun := c.Bool("dry-run")
	printPart("Wrote", "Would write", done.Written, dryRun)
	printPart("Deleted", "Would delete", done.Deleted, dryRun)
	printPart("Changed the staging of", "Would change the staging of", done.Restaged, dryRun)
	printPart("Kept the later staging of", "Would keep the later staging of", done.StagedSince, dryRun)
	if len(done.Failed) > 0 {
		say("  %s", caution("Left as they are:"))
		printFailures(done.Failed)
	}
	if done.WithRepository > 0 {
		say("  %s", caution(text.Count(done.WithRepository, "committed file")+" went with the repository, and the history has no copy."))
	}
	if done.Step != "" && !done.IsEmpty() {
		say("  %s reverses this.", inline("coco undo "+done.Step))
	}
}

// failureOf ends a command with status 1 if any file did not come back.
func failureOf(done history.Rewritten) error {
	if len(done.Failed) > 0 {
		return errFindings
	}
	return nil
}

type rewriteJSON struct {
	ID          *string            `json:"id"`
	DryRun      bool               `json:"dry_run"`
	Written     []string           `json:"written"`
	Deleted     []string           `json:"deleted"`
	Restaged    []string           `json:"restaged"`
	StagingKept []string           `json:"staging_kept"`
	Failed      []snapshot.Failure `json:"failed"`
	HeadWas     *string            `json:"head_was"`
}

func newRewriteJSON(c *cli.Context, done history.Rewritten) rewriteJSON {
	encoded := rewriteJSON{
		ID: orNull(done.Step), DryRun: c.Bool("dry-run"), Written: orEmpty(done.Written), Deleted: orEmpty(done.Deleted),
		Restaged: orEmpty(done.Restaged), StagingKept: orEmpty(done.StagedSince), Failed: orEmpty(done.Failed),
	}
	if done.Head != nil {
		encoded.HeadWas = orNull(done.Head.Commit)
	}
	return encoded
}
