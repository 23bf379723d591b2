package main

import (
	"fmt"
	"slices"

	"coco/internal/git"
	"coco/internal/text"
	"coco/recovery"
)

// listedFiles is how many names a list shows; --json has them all.
const listedFiles = 40

func printRecommendation(assessment *recovery.Assessment) {
	say("Recovery recommendation: %s", bold(assessment.Action.Title()))
	say("Your state:")
	for _, line := range assessment.StateLines() {
		say("  %s", line)
	}
}

func printInterrupted(site recovery.Site) {
	advice := site.Interrupted()
	if advice != "" {
		say("%s", caution(text.Wrap(advice, 79)))
	}
}

func printLoss(loss *recovery.Loss) {
	if loss != nil {
		say("\n%s", bad(text.Wrap(loss.String(), 79)))
		say("  %s brings them back.", inline(loss.Command))
	}
}

// printHomeNote explains why new files are in no list.
func (s *subject) printHomeNote() {
	if s.ws.IsHome() {
		say("  This repository is your home folder, so only the files that git tracks count.")
	}
}

func (s *subject) printPreview(assessment *recovery.Assessment, preview *recovery.Preview) {
	printLoss(assessment.Loss)
	if assessment.Loss != nil {
		say("  If that was meant, a new %s ends this notice.", inline("coco checkpoint"))
	}
	say("\n%s would:", inline(applyCommand))
	size := text.Count(len(preview.Paths), "file") + " (" + text.Count(assessment.LinesIn(preview.Paths), "changed line") + ")"
	switch {
	case preview.Subject != "":
		say("  take a snapshot, then commit %s as\n  %s:", size, bold(preview.Subject))
		printMarked(preview.Paths, preview.Deleted)
		say("  write a checkpoint and save the brief")
	case preview.Checkpoint:
		if preview.NoCommit != "" {
			say("  make no commit, as %s", preview.NoCommit)
		}
		if assessment.MassDeletion {
			say("  make no commit, as so many files are deleted; %s makes one", inline("coco recover commit"))
		}
		if len(preview.Paths) > 0 {
			say("  take a snapshot of %s:", size)
			printMarked(preview.Paths, preview.Deleted)
		}
		say("  write a checkpoint and save the brief; HEAD, the staging and your files stay")
	case assessment.Loss != nil:
		say("  save the brief, and restore nothing")
	default:
		say("  save the brief; no work is at risk")
	}
	printSkipped(preview.Skipped)
	s.printHomeNote()
	say("\nRecommended next step: %s", typed(assessment.Next()))
}

func printFiles(paths []string) { printMarked(paths, nil) }

// printMarked lists paths, and marks those in deleted, which is sorted.
func printMarked(paths, deleted []string) {
	for _, path := range paths[:min(len(paths), listedFiles)] {
		if _, isDeleted := slices.BinarySearch(deleted, path); isDeleted {
			say("    %s %s", text.Path(path), caution("(deleted)"))
		} else {
			say("    %s", text.Path(path))
		}
	}
	more := len(paths) - listedFiles
	if more > 0 {
		say("    and %s more (--json lists them all)", text.Number(more))
		if len(deleted) > 0 {
			say("    %s", caution(text.Number(len(deleted))+" of all these are deleted"))
		}
	}
}

// printSkipped names each file, except where thousands share one reason.
func printSkipped(skipped []recovery.Skipped) {
	if len(skipped) == 0 {
		return
	}
	say("%s", caution("Left out:"))
	seen, includable := map[string]int{}, false
	var crowded []string
	for _, skip := range skipped {
		includable = includable || skip.Includable
		seen[skip.Reason]++
		if seen[skip.Reason] <= listedFiles {
			say("    %s %s", text.Path(skip.Path), faint(skip.Reason))
		} else if seen[skip.Reason] == listedFiles+1 {
			crowded = append(crowded, skip.Reason)
		}
	}
	for _, reason := range crowded {
		say("    and %s more, each of which %s (--json lists them all)", text.Number(seen[reason]-listedFiles), reason)
	}
	if includable {
		say("  They stay on disk. %s saves one all the same.", inline("--include PATH"))
	}
}

// printTheirs names the files that hold the work of another live session.
func printTheirs(heading string, files []recovery.Skipped, verb string) {
	if len(files) == 0 {
		return
	}
	say("%s", caution(heading))
	for _, file := range files[:min(len(files), listedFiles)] {
		say("    %s %s", text.Path(file.Path), faint(file.Reason))
	}
	more := len(files) - listedFiles
	if more > 0 {
		say("    and %d more (--json lists them all)", more)
	}
	say("  %s %s one all the same.", inline("--include PATH"), verb)
}

func (s *subject) printSaved(saved *recovery.Saved) {
	var skipped []recovery.Skipped
	commit := saved.Commit
	if commit != nil {
		say("%s %s as %s, %s", good("Committed"), text.Count(len(commit.Paths), "file"), git.Short(commit.Commit), commit.Subject)
		printMarked(commit.Paths, commit.Deleted)
		say("  %s takes it back; snapshot %s holds the state before.", inline("coco recover undo"), commit.Before.ID)
		if commit.Branch == "" {
			say("  %s %s gives it one.", caution("The commit is on no branch."), inline("git switch -c NAME"))
		}
		skipped = commit.Skipped
	}
	if saved.NoCommit != "" {
		say("%s", caution(text.Wrap("No commit was made: "+saved.NoCommit+".", 79)))
	}
	switch {
	case saved.Checkpoint != nil:
		printCheckpoint(saved.Checkpoint)
	case s.session != nil && s.session.Task() != "":
		say("%s the brief, with the task.", good("Saved"))
	default:
		say("%s the brief. coco has seen no prompt here, so it holds no task.", good("Saved"))
	}
	if skipped == nil && saved.Checkpoint != nil {
		skipped = saved.Checkpoint.Skipped
	}
	printSkipped(skipped)
	printTheirs("Left uncommitted:", saved.Theirs(), "commits")
	s.printHomeNote()
}

func printCheckpoint(checkpoint *recovery.Checkpoint) {
	task := "the task"
	if !checkpoint.HasTask {
		task = "the brief"
	}
	snapshot := checkpoint.Snapshot
	switch {
	case snapshot != nil && checkpoint.NoTask != "":
		say("%s snapshot %s (%s).", good("Files saved:"), bold(snapshot.ID), text.Count(snapshot.Files, "uncommitted file"))
		say("  %s brings the files back as they are now.", inline("coco recover restore "+snapshot.ID))
		say("%s", caution(text.Wrap("NOT saved: "+task+", as "+checkpoint.NoTask+".", 79)))
	case snapshot != nil:
		say("%s snapshot %s (%s) and %s.", good("Checkpoint saved:"), bold(snapshot.ID), text.Count(snapshot.Files, "uncommitted file"), task)
		say("  %s brings the files back as they are now.", inline("coco recover restore "+snapshot.ID))
	case checkpoint.Pending:
		say("%s", caution(text.Wrap("Not saved yet: the files, as "+checkpoint.NoSnapshot+".", 79)))
	default:
		say("%s", caution(text.Wrap("Saved "+task+", but NOT the files: no snapshot was made, as "+checkpoint.NoSnapshot+".", 79)))
		say("  Run %s in your own terminal to save them too.", inline("coco checkpoint"))
	}
	if checkpoint.Pending {
		say("  The agent's next hook finishes this checkpoint, and says so.")
	}
	if checkpoint.Document != "" {
		say("  Wrote %s.", checkpoint.Document)
	}
}

func printRewritten(done recovery.Rewritten, dryRun bool) {
	printPart("Wrote", "Would write", done.Written, dryRun)
	printPart("Deleted", "Would delete", done.Deleted, dryRun)
	changed := "Changed"
	if dryRun {
		changed = "Would change"
	}
	if done.Staged > 0 {
		say("  %s the staging of %s.", changed, text.Count(done.Staged, "file"))
	}
	if len(done.Failed) > 0 {
		say("  %s", bad("Left as they were:"))
		printFailures(done.Failed)
	}
}

// printPart lists the files to which one thing was done, if there are any.
func printPart(did, would string, paths []string, dryRun bool) {
	if dryRun {
		did = would
	}
	if len(paths) > 0 {
		say("  %s %s:", did, text.Count(len(paths), "file"))
		printFiles(paths)
	}
}

// incomplete is the error for the files that could not be put right, or nil.
func incomplete(done recovery.Rewritten) error {
	if len(done.Failed) == 0 {
		return nil
	}
	paths := make([]string, len(done.Failed))
	for i, failure := range done.Failed {
		paths[i] = failure.Path
	}
	return fmt.Errorf("%s could not be put right (%s); correct the cause, and run this again", text.Count(len(paths), "file"), text.Paths(paths, 10))
}
