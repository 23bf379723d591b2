package app

import (
	"cmp"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/text"
	"coco/recovery"
)

// ListSnapshots lists the snapshots, newest first.
func ListSnapshots(req Request) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	snapshots, err := s.site().Snapshots()
	if err != nil {
		return err
	}
	if s.namedID() != "" {
		snapshots = slices.DeleteFunc(snapshots, func(snapshot *recovery.Snapshot) bool { return snapshot.Session != s.namedID() })
	}
	if req.JSON {
		listed := make([]*snapshotJSON, len(snapshots))
		for i, snapshot := range snapshots {
			listed[i] = newSnapshotJSON(snapshot)
		}
		return req.Out.JSON(struct {
			Snapshots []*snapshotJSON `json:"snapshots"`
		}{listed})
	}
	printInterrupted(req.Out, s.site())
	if len(snapshots) == 0 {
		req.Out.Say("No snapshots yet. %s makes one.", screen.Inline("coco checkpoint"))
		return nil
	}
	req.Out.Say("%s", screen.Faint("ID        WHEN            KIND            FILES  BRANCH"))
	for _, snapshot := range snapshots {
		req.Out.Say("%s  %-15s %-15s %5d  %s", screen.Bold(snapshot.ID), text.Ago(snapshot.Time, s.now), snapshot.Kind, snapshot.Files, placeOf(snapshot))
		if snapshot.Note != "" {
			req.Out.Say("          %s", screen.Faint(text.Clip(text.Line(snapshot.Note), 69)))
		}
	}
	return nil
}

// printUnlistedCheckpoint names the latest checkpoint if no listed step does: it may be older than the history, or made without one.
func (s historySubject) printUnlistedCheckpoint(steps []history.Listed) {
	if !s.ws.InGit() {
		return
	}
	latest := s.site().LatestCheckpoint()
	if latest != nil && !slices.ContainsFunc(steps, func(step history.Listed) bool { return step.Snapshot == latest.ID }) {
		s.out.Say("\nThe latest checkpoint is %s, made %s. %s lists them all.",
			screen.Typed(latest.ID), text.Ago(latest.Time, s.now), screen.Inline("coco history --snapshots"))
	}
}

func placeOf(snapshot *recovery.Snapshot) string {
	place := git.Head{Branch: snapshot.Branch, Commit: snapshot.Head}.Name()
	if snapshot.Worktree != "" {
		place += " (worktree " + snapshot.Worktree + ")"
	}
	return text.Line(place)
}

// RestoreSnapshot brings back a snapshot's files and staging.
func RestoreSnapshot(req Request, options recovery.RestoreOptions) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	options.Session = s.namedID()
	options.Include, err = included(s, options.Include)
	if err != nil {
		return err
	}
	restored, err := s.site().Restore(options)
	if err != nil {
		return err
	}
	if !req.JSON {
		printRestored(s, restored, options)
		printTheirs(req.Out, "Left alone:", restored.Theirs, "restores")
		return incomplete(restored.Rewritten)
	}
	return cmp.Or(req.Out.JSON(struct {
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

func printRestored(s *subject, restored *recovery.Restored, options recovery.RestoreOptions) {
	saved, verb := restored.Snapshot, screen.Good("Restored")
	unchanged := restored.Before == nil && len(restored.Written)+len(restored.Deleted)+len(restored.Failed)+len(restored.Restaged) == 0
	switch {
	case unchanged && options.OnlyLost:
		s.out.Say("No file that snapshot %s holds is gone.", screen.Bold(saved.ID))
		return
	case unchanged && len(restored.Theirs) > 0:
		s.out.Say("Only the files of another session differ from snapshot %s.", screen.Bold(saved.ID))
		return
	case unchanged:
		s.out.Say("The files and the staging already match snapshot %s.", screen.Bold(saved.ID))
		printNeverHeld(s.out, saved)
		return
	case options.DryRun:
		verb = "Would restore"
	case len(restored.Failed) > 0:
		verb = screen.Caution("Restored only part of")
	case options.OnlyLost:
		verb = screen.Good("Restored the lost files of")
	}
	s.out.Say("%s snapshot %s, made %s on %s.", verb, screen.Bold(saved.ID), text.Ago(saved.Time, s.now), placeOf(saved))
	printRewritten(s.out, restored.Rewritten, options.DryRun)
	printDisplaced(s.out, restored)
	if restored.Unfinished != "" {
		s.out.Say("  %s", screen.Caution("It was taken during a "+restored.Unfinished+", which restoring does not start again."))
	}
	if restored.UnderWay != "" {
		s.out.Say("  %s", screen.Caution("A "+restored.UnderWay+" is still under way, and would now record these files instead.\n  Abort it, and restore again, unless you want that."))
	}
	printNeverHeld(s.out, saved)
	if restored.Before != nil {
		s.out.Say("  %s reverses this; snapshot %s holds the state before.", screen.Inline(recovery.UndoCommand(restored.Step)), restored.Before.ID)
	}
}

func printDisplaced(out *screen.Screen, restored *recovery.Restored) {
	if restored.Displaced != "" {
		out.Say("  What was in the way is now in %s.", restored.Displaced)
	} else if len(restored.InTheWay) > 0 {
		out.Say("  Would move aside:")
		printFiles(out, restored.InTheWay)
	}
}

func printNeverHeld(out *screen.Screen, snapshot *recovery.Snapshot) {
	if len(snapshot.Skipped) > 0 {
		out.Say("  %s", screen.Caution("Not restored, as the snapshot left them out:"))
		printFiles(out, snapshot.SkippedPaths())
	}
}

// UndoRecovery reverses coco's last commit or restore.
func UndoRecovery(req Request) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	dryRun := req.DryRun
	undone, err := s.site().Undo(dryRun)
	if err != nil {
		return err
	}
	if !req.JSON {
		printUndone(req.Out, undone, dryRun)
		return incomplete(undone.Rewritten)
	}
	return cmp.Or(req.Out.JSON(struct {
		Commit   *string `json:"commit"`
		Restored *string `json:"restored"`
		rewrittenJSON
		DryRun bool `json:"dry_run"`
	}{orNull(undone.Commit), orNull(undone.Restored), newRewrittenJSON(undone.Rewritten, undone.Before), dryRun}), incomplete(undone.Rewritten))
}

func printUndone(out *screen.Screen, undone *recovery.Undone, dryRun bool) {
	verb, outcome := screen.Good("Undid"), " Its changes are uncommitted again."
	if dryRun {
		verb, outcome = "Would undo", ""
	} else if len(undone.Failed) > 0 {
		verb = screen.Caution("Undid only part of")
	}
	if undone.Restored != "" {
		out.Say("%s the restore of %s.", verb, undone.Restored)
	} else {
		out.Say("%s commit %s.%s", verb, cmp.Or(git.Short(undone.Commit), "(it was never made)"), outcome)
	}
	printRewritten(out, undone.Rewritten, dryRun)
	if undone.Before != nil {
		out.Say("  Snapshot %s holds the state before this undo.", undone.Before.ID)
	}
}
