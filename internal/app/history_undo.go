package app

import (
	"errors"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// UndoOptions are the flags of `coco undo`.
type UndoOptions struct {
	Turn bool
}

// Undo reverses a step or a turn, and keeps later edits.
func Undo(req Request, options UndoOptions) error {
	s, wanted, err := findSelection(req)
	if err != nil {
		return err
	}
	wanted.Turn = options.Turn
	undone, err := s.history.Undo(wanted, req.DryRun)
	if err != nil {
		return err
	}
	if req.JSON {
		return errors.Join(req.Out.JSON(struct {
			Undone []stepJSON `json:"undone"`
			rewriteJSON
		}{newStepsJSON(undone.Steps), newRewriteJSON(req, undone.Rewritten)}), failureOf(undone.Rewritten))
	}
	first := undone.Steps[0]
	what := screen.Compose("step %s (%s)", screen.Bold(first.ID), summaryOf(first.Step, 60))
	if wanted.Turn {
		what = screen.Compose("turn %d (%s)", first.Turn, text.Count(len(undone.Steps), "step"))
	}
	if s.ws != nil && s.history.Root() != s.ws.Root {
		what = screen.Compose("%s in %s", what, s.history.Root())
	}
	switch {
	case !slices.ContainsFunc(undone.Steps, func(step history.Listed) bool { return step.UndoneBy == "" }):
		req.Out.Say("Nothing to do: %s is undone already. %s redoes it.", what, screen.Inline("coco undo "+first.UndoneBy))
	case undone.IsEmpty():
		req.Out.Say("Nothing to do: the files are as they were before %s.", what)
	case len(undone.Written)+len(undone.Deleted)+len(undone.Restaged) == 0:
		req.Out.Say("%s %s.", screen.Caution("Cannot undo"), what)
	case len(undone.Failed) > 0:
		req.Out.Say("%s part of %s.", didOrWould(req, "Undid", "Would undo"), what)
	default:
		req.Out.Say("%s %s.", didOrWould(req, "Undid", "Would undo"), what)
	}
	if first.By == history.ByAgent && !undone.IsEmpty() {
		req.Out.Say("  %s", screen.Faint(text.Clip(turnHeading(placedStep{Listed: first}), req.Out.Width-2)))
	}
	printRewrite(req, undone.Rewritten)
	head := undone.Head
	if head != nil && !undone.IsEmpty() {
		printHeadHint(req.Out, *head, undone.Steps[len(undone.Steps)-1].To)
	}
	return failureOf(undone.Rewritten)
}

// printHeadHint leaves moving HEAD to the user. Both commands keep the files and the staging.
func printHeadHint(out *screen.Screen, was, became git.Head) {
	command := "git reset --soft " + git.Short(was.Commit)
	if was.Branch != became.Branch && was.Branch != "" {
		command = "git symbolic-ref HEAD " + shell.Quote("refs/heads/"+was.Branch)
	}
	if was.Commit != "" {
		out.Say("  HEAD was not moved. Before, it was %s; %s goes back there.", was.Describe(), screen.Inline(command))
	}
}

func printRewrite(req Request, done history.Rewritten) {
	dryRun := req.DryRun
	printPart(req.Out, "Wrote", "Would write", done.Written, dryRun)
	printPart(req.Out, "Deleted", "Would delete", done.Deleted, dryRun)
	printPart(req.Out, "Changed the staging of", "Would change the staging of", done.Restaged, dryRun)
	printPart(req.Out, "Kept the later staging of", "Would keep the later staging of", done.StagedSince, dryRun)
	if len(done.Failed) > 0 {
		req.Out.Say("  %s", screen.Caution("Left as they are:"))
		printFailures(req.Out, done.Failed)
	}
	if done.WithRepository > 0 {
		req.Out.Say("  %s", screen.Caution(text.Count(done.WithRepository, "committed file")+" went with the repository, and the history has no copy."))
	}
	if done.Step != "" && !done.IsEmpty() {
		req.Out.Say("  %s reverses this.", screen.Inline("coco undo "+done.Step))
	}
}

// failureOf ends a command with status 1 if any file did not come back.
func failureOf(done history.Rewritten) error {
	if len(done.Failed) > 0 {
		return ErrFindings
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

func newRewriteJSON(req Request, done history.Rewritten) rewriteJSON {
	encoded := rewriteJSON{
		ID: orNull(done.Step), DryRun: req.DryRun, Written: orEmpty(done.Written), Deleted: orEmpty(done.Deleted),
		Restaged: orEmpty(done.Restaged), StagingKept: orEmpty(done.StagedSince), Failed: orEmpty(done.Failed),
	}
	if done.Head != nil {
		encoded.HeadWas = orNull(done.Head.Commit)
	}
	return encoded
}
