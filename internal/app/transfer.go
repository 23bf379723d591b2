package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/text"
	"coco/internal/workspace"
	"coco/recovery"
)

func send(s *subject, checkpoint *recovery.Checkpoint, path string, include recovery.Include) (*recovery.Sent, error) {
	if checkpoint.Snapshot == nil {
		return nil, fmt.Errorf("%s was not written, as %s; run this in your own terminal", path, checkpoint.NoSnapshot)
	}
	return s.site().Send(checkpoint.Snapshot, path, include)
}

func printSent(out *screen.Screen, sent *recovery.Sent, path string) {
	task := "the task"
	if !sent.HasTask {
		task = "no task, as coco has seen none"
	}
	out.Say("%s %s (%s): this checkpoint, %s and %s.", screen.Good("Wrote"), path, text.Bytes(sent.Bytes), text.Count(sent.Commits, "unpushed commit"), task)
	out.Say("  In a clone on the other machine, run %s.", screen.Inline("coco restore --from "+shell.Quote(filepath.Base(path))))
	printSkipped(out, sent.Skipped)
}

type sentJSON struct {
	Path    string             `json:"path"`
	Bytes   int64              `json:"bytes"`
	Commits int                `json:"commits"`
	HasTask bool               `json:"has_task"`
	Skipped []recovery.Skipped `json:"skipped"`
}

func newSentJSON(sent *recovery.Sent, path string) *sentJSON {
	if sent == nil {
		return nil
	}
	return &sentJSON{path, sent.Bytes, sent.Commits, sent.HasTask, orEmpty(sent.Skipped)}
}

// Receive takes in a task file from another machine.
func Receive(req Request, file string, force bool) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	received, err := s.site().Receive(recovery.ReceiveOptions{Path: path, Force: force, DryRun: req.DryRun})
	if err != nil {
		return err
	}
	if received.Parked != "" {
		received.Gaps = append(received.Gaps, received.WhyParked+", so no file was changed.")
	}
	if req.JSON {
		return errors.Join(req.Out.JSON(struct {
			From string `json:"from"`
			rewriteJSON
			Branch    *string            `json:"branch"`
			Head      *string            `json:"head"`
			Parked    *string            `json:"parked"`
			Withheld  []string           `json:"withheld"`
			Skipped   []recovery.Skipped `json:"skipped"`
			Displaced *string            `json:"displaced"`
			HasTask   bool               `json:"has_task"`
		}{
			file, newRewriteJSON(req, received.Rewritten), orNull(received.Head.Branch), orNull(received.Head.Commit), orNull(received.Parked),
			orEmpty(received.Withheld), orEmpty(received.Snapshot.Skipped), orNull(received.Displaced), received.HasTask,
		}), failureOf(received.Rewritten))
	}
	printReceived(req, s.site().Workspace, received, file)
	return failureOf(received.Rewritten)
}

func printReceived(req Request, ws *workspace.Workspace, received *recovery.Received, file string) {
	out := req.Out
	switch {
	case received.Parked != "":
		out.Say("%s the commit that it was made at on the new branch %s.", didOrWould(req, "Put", "Would put"), screen.Bold(received.Parked))
	case !received.HasChanged() && received.IsWhole():
		out.Say("The files and the staging already match %s.", file)
	default:
		out.Say("%s the work in %s, from %s.", didOrWould(req, "Restored", "Would restore"), file, text.Line(received.Head.Describe()))
	}
	for _, moved := range received.Mended {
		out.Say("  %s %s.", req.tense("Moved", "Would move"), moved)
	}
	printRewritten(out, received.Rewritten, req.DryRun)
	printDisplaced(out, &received.Restored)
	if received.Parked != "" {
		out.Say("  For its uncommitted files, run %s and then this again.", screen.Inline("git switch "+shell.Quote(received.Parked)))
		return
	}
	if len(received.Withheld) > 0 {
		out.Say("  %s", screen.Caution("Not written, as a task file may change no hooks or settings:"))
		printFiles(out, received.Withheld)
	}
	if len(received.BehindHead) > 0 && !req.DryRun {
		printBehindHead(out, ws, received.BehindHead)
	}
	if len(received.OwnOverHead) > 0 && !req.DryRun {
		out.Say("  Its commits add %s, where you have your own. Yours stays, and %s would now commit it.", text.Paths(received.OwnOverHead, 5), screen.Inline("git commit -a"))
	}
	if received.Rewrote != "" {
		out.Say("  Its commits replace those that you sent, so %s stays where it is. To move it too: %s",
			text.Line(received.Rewrote), screen.Inline("git switch -C "+shell.Quote(received.Rewrote)))
	}
	if received.Unfinished != "" {
		out.Say("  %s", screen.Caution("It was made during a "+text.Clip(text.Line(received.Unfinished), 20)+", which restoring does not start again."))
	}
	printNeverHeld(out, received.Snapshot)
	if received.Before != nil {
		out.Say("  %s reverses this.", screen.Inline(recovery.UndoCommand(received.Step)))
	}
	if received.HasTask && !req.DryRun {
		out.Say("%s prints the task, and %s starts an agent on it.", screen.Inline("coco resume"), screen.Inline("coco resume AGENT"))
	}
}

func printBehindHead(out *screen.Screen, ws *workspace.Workspace, names []string) {
	out.Say("  Its commits changed %s, and %s would now take that back.", text.Paths(names, 5), screen.Inline("git commit -a"))
	out.Say("  To read what they bring: %s", screen.Inline(cmp.Or(history.GitCommand(ws, "diff -R", names), "git diff -R")))
	out.Say("  To accept it: %s", screen.Inline(cmp.Or(history.GitCommand(ws, "restore", names), "git restore FILE")))
}
