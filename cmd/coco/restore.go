package main

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"coco/internal/git"
	"coco/internal/text"
	"coco/recovery"
)

func listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list the snapshots, newest first",
		Description: "Example: coco recover list --json",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "session", Usage: "only those of the session with this `ID`"}, jsonFlag()},
		Action:      runList,
	}
}

func runList(c *cli.Context) error {
	s, err := openRescueSubject(c)
	if err != nil {
		return err
	}
	snapshots, err := s.site().Snapshots()
	if err != nil {
		return err
	}
	if s.namedID(c) != "" {
		snapshots = slices.DeleteFunc(snapshots, func(snapshot *recovery.Snapshot) bool { return snapshot.Session != s.namedID(c) })
	}
	if c.Bool("json") {
		listed := make([]*snapshotJSON, len(snapshots))
		for i, snapshot := range snapshots {
			listed[i] = newSnapshotJSON(snapshot)
		}
		return printJSON(struct {
			Snapshots []*snapshotJSON `json:"snapshots"`
		}{listed})
	}
	printInterrupted(s.site())
	if len(snapshots) == 0 {
		say("No snapshots yet. %s makes one.", inline("coco checkpoint"))
		return nil
	}
	say("%s", faint("ID        WHEN            KIND            FILES  BRANCH"))
	for _, snapshot := range snapshots {
		say("%s  %-15s %-15s %5d  %s", bold(snapshot.ID), text.Ago(snapshot.Time, s.now), snapshot.Kind, snapshot.Files, placeOf(snapshot))
		if snapshot.Note != "" {
			say("          %s", faint(text.Clip(text.Line(snapshot.Note), 69)))
		}
	}
	return nil
}

func placeOf(snapshot *recovery.Snapshot) string {
	place := git.Head{Branch: snapshot.Branch, Commit: snapshot.Head}.Name()
	if snapshot.Worktree != "" {
		place += " (worktree " + snapshot.Worktree + ")"
	}
	return text.Line(place)
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "bring back a snapshot's files and staging", ArgsUsage: "[ID]",
		Description: "The default is this work tree's latest checkpoint. The present state is snapshotted\n" +
			"first, and HEAD stays where it is.\n\nExample: coco recover restore 3f9a1c2e",
		Flags: []cli.Flag{
			switchFlag("force", "go on if HEAD has moved, and move aside files that are in the way"), includeFlag(),
			switchFlag("lost", "bring back only the files that are gone, and keep later work"), switchFlag("dry-run", "show what would change"),
			&cli.StringFlag{Name: "session", Usage: "the latest checkpoint of the session with this `ID`"}, jsonFlag(),
		},
		Action: runRestore,
	}
}

func runRestore(c *cli.Context) error {
	if c.NArg() > 1 || (c.NArg() == 1 && c.Args().First() == "") {
		return usagef("restore takes one snapshot id; `coco recover list` shows them")
	}
	s, err := openRescueSubject(c)
	if err != nil {
		return err
	}
	options := recovery.RestoreOptions{ID: c.Args().First(), Force: c.Bool("force"), OnlyLost: c.Bool("lost"), DryRun: c.Bool("dry-run")}
	if s.namedID(c) != "" {
		options.Session = s.namedID(c)
	}
	options.Include, err = s.included(c)
	if err != nil {
		return err
	}
	restored, err := s.site().Restore(options)
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		s.printRestored(restored, options)
		printTheirs("Left alone:", restored.Theirs, "restores")
		return incomplete(restored.Rewritten)
	}
	return cmp.Or(printJSON(struct {
		Snapshot *snapshotJSON `json:"snapshot"`
		rewrittenJSON
		Skipped    []recovery.Skipped `json:"skipped"`
		Displaced  *string            `json:"displaced"`
		Unfinished *string            `json:"unfinished"`
		UnderWay   *string            `json:"under_way"`
		DryRun     bool               `json:"dry_run"`
		Theirs     []recovery.Skipped `json:"other_sessions_files"`
	}{
		newSnapshotJSON(restored.Snapshot), newRewrittenJSON(restored.Rewritten, restored.Before), orEmpty(restored.Snapshot.Skipped),
		orNull(restored.Displaced), orNull(restored.Unfinished), orNull(restored.UnderWay), options.DryRun, orEmpty(restored.Theirs),
	}), incomplete(restored.Rewritten))
}

func (s *subject) printRestored(restored *recovery.Restored, options recovery.RestoreOptions) {
	saved, verb := restored.Snapshot, good("Restored")
	unchanged := restored.Before == nil && len(restored.Written)+len(restored.Deleted)+len(restored.Failed)+restored.Staged == 0
	switch {
	case unchanged && options.OnlyLost:
		say("No file that snapshot %s holds is gone.", bold(saved.ID))
		return
	case unchanged && len(restored.Theirs) > 0:
		say("Only the files of another session differ from snapshot %s.", bold(saved.ID))
		return
	case unchanged:
		say("The files and the staging already match snapshot %s.", bold(saved.ID))
		printNeverHeld(saved)
		return
	case options.DryRun:
		verb = "Would restore"
	case len(restored.Failed) > 0:
		verb = caution("Restored only part of")
	case options.OnlyLost:
		verb = good("Restored the lost files of")
	}
	say("%s snapshot %s, made %s on %s.", verb, bold(saved.ID), text.Ago(saved.Time, s.now), placeOf(saved))
	printRewritten(restored.Rewritten, options.DryRun)
	if restored.Displaced != "" {
		say("  What was in the way is now in %s.", restored.Displaced)
	} else if len(restored.InTheWay) > 0 {
		say("  Would move aside:")
		printFiles(restored.InTheWay)
	}
	if restored.Unfinished != "" {
		say("  %s", caution("It was taken during a "+restored.Unfinished+", which restoring does not start again."))
	}
	if restored.UnderWay != "" {
		say("  %s", caution("A "+restored.UnderWay+" is still under way, and would now record these files instead.\n  Abort it, and restore again, unless you want that."))
	}
	printNeverHeld(saved)
	if restored.Before != nil {
		say("  %s reverses this; snapshot %s holds the state before.", inline("coco recover undo"), restored.Before.ID)
	}
}

func printNeverHeld(snapshot *recovery.Snapshot) {
	if len(snapshot.Skipped) > 0 {
		say("  %s", caution("Not restored, as the snapshot left them out:"))
		printFiles(snapshot.SkippedPaths())
	}
}

func undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Usage: "reverse coco's last commit or restore",
		Description: "It refuses if later work is in the way.\n\nExample: coco recover undo",
		Flags:       []cli.Flag{switchFlag("dry-run", "show what would change"), jsonFlag()},
		Action:      runUndo,
	}
}

func runUndo(c *cli.Context) error {
	s, err := openRescueSubject(c)
	if err != nil {
		return err
	}
	undo, dryRun := s.site().Undo, c.Bool("dry-run")
	if dryRun {
		undo = s.site().PreviewUndo
	}
	undone, err := undo()
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		printUndone(undone, dryRun)
		return incomplete(undone.Rewritten)
	}
	return cmp.Or(printJSON(struct {
		Commit   *string `json:"commit"`
		Restored *string `json:"restored"`
		rewrittenJSON
		DryRun bool `json:"dry_run"`
	}{orNull(undone.Commit), orNull(undone.Restored), newRewrittenJSON(undone.Rewritten, undone.Before), dryRun}), incomplete(undone.Rewritten))
}

func printUndone(undone *recovery.Undone, dryRun bool) {
	verb, outcome := good("Undid"), " Its changes are uncommitted again."
	if dryRun {
		verb, outcome = "Would undo", ""
	} else if len(undone.Failed) > 0 {
		verb = caution("Undid only part of")
	}
	if undone.Restored != "" {
		say("%s the restore of snapshot %s.", verb, undone.Restored)
	} else {
		say("%s commit %s.%s", verb, cmp.Or(git.Short(undone.Commit), "(it was never made)"), outcome)
	}
	printRewritten(undone.Rewritten, dryRun)
	if undone.Before != nil {
		say("  Snapshot %s holds the state before this undo.", undone.Before.ID)
	}
}
