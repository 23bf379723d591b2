package app

import (
	"fmt"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/text"
	"coco/recovery"
)

// listedFiles is how many names a list shows; --json has them all.
const listedFiles = 40

func printRecommendation(out *screen.Screen, assessment *recovery.Assessment) {
	out.Say("Recovery recommendation: %s", screen.Bold(assessment.Action.Title()))
	out.Say("Your state:")
	for _, line := range assessment.StateLines() {
		out.Say("  %s", line)
	}
}

func printInterrupted(out *screen.Screen, site recovery.Site) {
	advice := site.Interrupted()
	if advice != "" {
		out.Say("%s", screen.Caution(text.Wrap(advice, 79)))
	}
}

func printLoss(out *screen.Screen, loss *recovery.Loss) {
	if loss != nil {
		out.Say("\n%s", screen.Bad(text.Wrap(loss.String(), 79)))
		out.Say("  %s brings them back.", screen.Inline(loss.Command))
	}
}

// printAllLosses says what the history knows to be discarded, and what else of a checkpoint is gone.
func printAllLosses(s *subject, assessment *recovery.Assessment) {
	if len(assessment.Discards) > 0 {
		s.out.Say("")
		printLosses(s.out, assessment.Discards, s.now)
	}
	printLoss(s.out, assessment.UntoldLoss())
}

// printHomeNote explains why new files are in no list.
func printHomeNote(s *subject) {
	if s.ws.IsHome() {
		s.out.Say("  This repository is your home folder, so only the files that git tracks count.")
	}
}

func printPreview(s *subject, assessment *recovery.Assessment, preview *recovery.Preview) {
	printAllLosses(s, assessment)
	if assessment.Loss != nil || assessment.Discarded {
		s.out.Say("  If that was meant, a new %s ends this notice.", screen.Inline("coco checkpoint"))
	}
	s.out.Say("\n%s would:", screen.Inline(applyCommand))
	size := text.Count(len(preview.Paths), "file") + " (" + text.Count(assessment.LinesIn(preview.Paths), "changed line") + ")"
	switch {
	case preview.Subject != "":
		s.out.Say("  take a snapshot, then commit %s as\n  %s:", size, screen.Bold(preview.Subject))
		printMarked(s.out, preview.Paths, preview.Deleted)
		s.out.Say("  write a checkpoint and save the brief")
	case preview.Checkpoint:
		if preview.NoCommit != "" {
			s.out.Say("  make no commit, as %s", preview.NoCommit)
		}
		if assessment.MassDeletion {
			s.out.Say("  make no commit, as so many files are deleted; %s makes one", screen.Inline("coco recover commit"))
		}
		if len(preview.Paths) > 0 {
			s.out.Say("  take a snapshot of %s:", size)
			printMarked(s.out, preview.Paths, preview.Deleted)
		}
		s.out.Say("  write a checkpoint and save the brief; HEAD, the staging and your files stay")
	case assessment.Loss != nil, len(assessment.Discards) > 0:
		s.out.Say("  save the brief, and restore nothing")
	default:
		s.out.Say("  save the brief; no work is at risk")
	}
	printSkipped(s.out, preview.Skipped)
	printHomeNote(s)
	s.out.Say("\nRecommended next step: %s", screen.Typed(assessment.Next()))
}

func printFiles(out *screen.Screen, paths []string) { printMarked(out, paths, nil) }

// printMarked lists paths, and marks those in deleted, which is sorted.
func printMarked(out *screen.Screen, paths, deleted []string) {
	for _, path := range paths[:min(len(paths), listedFiles)] {
		if _, isDeleted := slices.BinarySearch(deleted, path); isDeleted {
			out.Say("    %s %s", text.Path(path), screen.Caution("(deleted)"))
		} else {
			out.Say("    %s", text.Path(path))
		}
	}
	more := len(paths) - listedFiles
	if more > 0 {
		out.Say("    and %s more (--json lists them all)", text.Number(more))
		if len(deleted) > 0 {
			out.Say("    %s", screen.Caution(text.Number(len(deleted))+" of all these are deleted"))
		}
	}
}

// printSkipped names each file, except where thousands share one reason.
func printSkipped(out *screen.Screen, skipped []recovery.Skipped) {
	if len(skipped) == 0 {
		return
	}
	out.Say("%s", screen.Caution("Left out:"))
	seen, includable := map[string]int{}, false
	var crowded []string
	for _, skip := range skipped {
		includable = includable || skip.Includable
		seen[skip.Reason]++
		if seen[skip.Reason] <= listedFiles {
			out.Say("    %s %s", text.Path(skip.Path), screen.Faint(skip.Reason))
		} else if seen[skip.Reason] == listedFiles+1 {
			crowded = append(crowded, skip.Reason)
		}
	}
	for _, reason := range crowded {
		out.Say("    and %s more, each of which %s (--json lists them all)", text.Number(seen[reason]-listedFiles), reason)
	}
	if includable {
		out.Say("  They stay on disk. %s saves one all the same.", screen.Inline("--include PATH"))
	}
}

// printTheirs names the files that hold the work of another live session.
func printTheirs(out *screen.Screen, heading string, files []recovery.Skipped, verb string) {
	if len(files) == 0 {
		return
	}
	out.Say("%s", screen.Caution(heading))
	for _, file := range files[:min(len(files), listedFiles)] {
		out.Say("    %s %s", text.Path(file.Path), screen.Faint(file.Reason))
	}
	more := len(files) - listedFiles
	if more > 0 {
		out.Say("    and %d more (--json lists them all)", more)
	}
	out.Say("  %s %s one all the same.", screen.Inline("--include PATH"), verb)
}

func printSaved(s *subject, saved *recovery.Saved) {
	var skipped []recovery.Skipped
	commit := saved.Commit
	if commit != nil {
		s.out.Say("%s %s as %s, %s", screen.Good("Committed"), text.Count(len(commit.Paths), "file"), git.Short(commit.Commit), commit.Subject)
		printMarked(s.out, commit.Paths, commit.Deleted)
		s.out.Say("  %s takes it back; snapshot %s holds the state before.", screen.Inline(recovery.UndoCommand(commit.Step)), commit.Before.ID)
		if commit.Branch == "" {
			s.out.Say("  %s %s gives it one.", screen.Caution("The commit is on no branch."), screen.Inline("git switch -c NAME"))
		}
		skipped = commit.Skipped
	}
	if saved.NoCommit != "" {
		s.out.Say("%s", screen.Caution(text.Wrap("No commit was made: "+saved.NoCommit+".", 79)))
	}
	switch {
	case saved.Checkpoint != nil:
		printCheckpoint(s.out, saved.Checkpoint)
	case s.session != nil && s.session.Task() != "":
		s.out.Say("%s the brief, with the task.", screen.Good("Saved"))
	default:
		s.out.Say("%s the brief. coco has seen no prompt here, so it holds no task.", screen.Good("Saved"))
	}
	if skipped == nil && saved.Checkpoint != nil {
		skipped = saved.Checkpoint.Skipped
	}
	printSkipped(s.out, skipped)
	printTheirs(s.out, "Left uncommitted:", saved.Theirs(), "commits")
	printHomeNote(s)
}

func printCheckpoint(out *screen.Screen, checkpoint *recovery.Checkpoint) {
	task := "the task"
	if !checkpoint.HasTask {
		task = "the brief"
	}
	snapshot := checkpoint.Snapshot
	switch {
	case snapshot != nil && checkpoint.NoTask != "":
		out.Say("%s snapshot %s (%s).", screen.Good("Files saved:"), screen.Bold(snapshot.ID), text.Count(snapshot.Files, "uncommitted file"))
		out.Say("  %s brings the files back as they are now.", screen.Inline("coco restore "+snapshot.ID))
		out.Say("%s", screen.Caution(text.Wrap("NOT saved: "+task+", as "+checkpoint.NoTask+".", 79)))
	case snapshot != nil:
		out.Say("%s snapshot %s (%s) and %s.", screen.Good("Checkpoint saved:"), screen.Bold(snapshot.ID), text.Count(snapshot.Files, "uncommitted file"), task)
		out.Say("  %s brings the files back as they are now.", screen.Inline("coco restore "+snapshot.ID))
	case checkpoint.Pending:
		out.Say("%s", screen.Caution(text.Wrap("Not saved yet: the files, as "+checkpoint.NoSnapshot+".", 79)))
	default:
		out.Say("%s", screen.Caution(text.Wrap("Saved "+task+", but NOT the files: no snapshot was made, as "+checkpoint.NoSnapshot+".", 79)))
		out.Say("  Run %s in your own terminal to save them too.", screen.Inline("coco checkpoint"))
	}
	if checkpoint.Pending {
		out.Say("  The agent's next hook finishes this checkpoint, and says so.")
	}
	if checkpoint.Document != "" {
		out.Say("  Wrote %s.", checkpoint.Document)
	}
}

func printRewritten(out *screen.Screen, done history.Rewritten, dryRun bool) {
	printPart(out, "Wrote", "Would write", done.Written, dryRun)
	printPart(out, "Deleted", "Would delete", done.Deleted, dryRun)
	var movedBack []string
	for _, move := range done.Moved {
		movedBack = append(movedBack, move.To)
	}
	printPart(out, "Moved back", "Would move back", movedBack, dryRun)
	changed := "Changed"
	if dryRun {
		changed = "Would change"
	}
	if len(done.Restaged) > 0 {
		out.Say("  %s the staging of %s.", changed, text.Count(len(done.Restaged), "file"))
	}
	if len(done.Failed) > 0 {
		out.Say("  %s", screen.Bad("Left as they were:"))
		printFailures(out, done.Failed)
	}
	for _, gap := range done.Gaps {
		out.Say("  %s", screen.Caution(gap))
	}
}

// printPart lists the files to which one thing was done, if there are any.
func printPart(out *screen.Screen, did, would string, paths []string, dryRun bool) {
	if dryRun {
		did = would
	}
	if len(paths) > 0 {
		out.Say("  %s %s:", did, text.Count(len(paths), "file"))
		printFiles(out, paths)
	}
}

// incomplete is the error for the files that could not be put right, or nil.
func incomplete(done history.Rewritten) error {
	if len(done.Failed) == 0 {
		return failureOf(done)
	}
	paths := make([]string, len(done.Failed))
	for i, failure := range done.Failed {
		paths[i] = failure.Path
	}
	return fmt.Errorf("%s could not be put right (%s); correct the cause, and run this again", text.Count(len(paths), "file"), text.Paths(paths, 10))
}
