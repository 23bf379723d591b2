package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"coco/internal/brief"
	"coco/internal/cocoplus"
	"coco/internal/errand"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/notes"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/task"
	"coco/internal/text"
	"coco/internal/workspace"
)

const checkpointNotePath = workspace.FolderName + "/" + workspace.CheckpointNote

// Checkpoint is what a checkpoint saved.
type Checkpoint struct {
	// Snapshot is nil if none could be made; NoSnapshot then says why.
	Snapshot   *Snapshot
	NoSnapshot string
	Skipped    []Skipped
	Document   string // the work-tree name of checkpoint.md; "" if left to CocoPlus
	HasTask    bool   // the brief knows the task
	// Loss is set when the work tree has been wiped since the checkpoint before this one.
	Loss *Loss
	// NoTask says why the brief could not be saved, if it could not.
	NoTask string
	// Pending is set when the next hook will save what is missing.
	Pending bool
}

// Checkpoint takes a snapshot, writes checkpoint.md and saves the brief. If the
// snapshot fails the rest is still saved and returned; a read-only git folder,
// as in an agent's sandbox, is not even an error, and nor is a state folder that
// cannot be used. The next hook is then asked to finish.
func (s Site) Checkpoint(options Options) (*Checkpoint, error) {
	folder, err := s.Workspace.Create()
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return s.checkpoint(folder, nil, options)
}

// checkpoint looks at the work tree, unless it is given a look that still holds.
func (s Site) checkpoint(folder *workspace.Folder, tree *workTree, options Options) (*Checkpoint, error) {
	saved, err := s.Tasks().NewSave(options.Note)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(options.Note) == "" {
		saved.Note = "" // it described an earlier checkpoint
	}
	if options.Task != "" {
		saved.Story.Talk.Correct(options.Task)
		s.correctTask(options.Task)
	}
	state := notes.ReadSessionState(s.Workspace.Root)
	task := brief.Headline(cmp.Or(saved.Story.Talk.Task().Request, state.Task))
	result := &Checkpoint{HasTask: task != ""}
	snapshot, snapshotErr := s.checkpointFiles(result, tree, options)
	saved.Snapshot, saved.Checkpointed = "", s.Now
	if snapshotErr == nil {
		result.Snapshot, result.Skipped, saved.Snapshot = snapshot, snapshot.Skipped, snapshot.ID
	} else {
		result.NoSnapshot = snapshotErr.Error()
	}
	if !options.LeaveNote {
		note := cocoplus.Checkpoint{Date: s.Now, Session: saved.Session, Snapshot: saved.Snapshot}
		body := describeWork(saved, result, task, options.WithPrompts)
		saved.Document, result.Document = note.Render(cocoplus.ReadLifecycle(s.Workspace.Root, state.Decisions), options.Utilization, body), checkpointNotePath
	}
	if err := s.Tasks().Write(saved); err != nil {
		result.NoTask = err.Error()
	}
	if !options.Final && (result.NoTask != "" || errors.Is(snapshotErr, errGitReadOnly)) {
		result.Pending = errand.Leave(s.Workspace, errand.Checkpoint, saved.Session, options) == nil
	}
	if snapshot == nil && result.NoTask != "" && !result.Pending {
		return nil, unfinished(errors.New(result.NoSnapshot+", and "+result.NoTask), nil)
	}
	if !options.LeaveNote {
		if err := s.writeNote(folder, saved); err != nil {
			return nil, unfinished(err, snapshot)
		}
	}
	if errors.Is(snapshotErr, errGitReadOnly) {
		return result, nil
	}
	return result, snapshotErr
}

// correctTask tells the session. Where its state cannot be written nor can the
// checkpoint's record be, and the next hook does both.
func (s Site) correctTask(task string) {
	if s.Session != nil {
		_ = session.NewStore(s.Workspace).Update(s.Session.ID, func(state *session.Record) { state.CorrectTask(task) })
	}
}

func (s Site) checkpointFiles(result *Checkpoint, tree *workTree, options Options) (_ *Snapshot, err error) {
	if tree == nil {
		if tree, err = s.lookToCapture(); err != nil {
			return nil, err
		}
	}
	// This one becomes the latest, so nothing will point to the way back after it.
	changes := s.counted(tree.Changes)
	if len(changes) == 0 || isMassDeletion(changes) {
		result.Loss = tree.findLoss()
	}
	earlier := slices.Clone(tree.snapshots)
	saved, err := tree.snapshot(checkpointKind, options.Note, options.Include)
	if err == nil && !slices.Contains(earlier, saved) {
		step := &history.Step{Author: history.Author{Session: saved.Session, Summary: strings.TrimSpace("coco checkpoint " + saved.Note)}, Own: history.Own{Snapshot: saved.ID}}
		step.From, step.To = tree.Head, tree.Head
		// The files are safe in git, and `coco history` also lists a checkpoint that has no step.
		_ = s.archive().NoteCheckpoint(cmp.Or(s.Context, context.Background()), s.Workspace, step)
	}
	return saved, err
}

func unfinished(err error, snapshot *Snapshot) error {
	if snapshot == nil {
		return fmt.Errorf("%w; nothing was saved, so correct that and run it again", err)
	}
	return fmt.Errorf("%w; snapshot %s holds the files, so correct that and run it again to save the task too", err, snapshot.ID)
}

// describeWork is coco's own part of checkpoint.md.
func describeWork(saved *task.Saved, result *Checkpoint, headline string, withPrompts bool) string {
	lines := []string{"## Saved Work", "", "- **Task:** " + cmp.Or(headline, "unknown")}
	if saved.Note != "" {
		lines = append(lines, "- **Note:** "+text.Line(saved.Note))
	}
	lines = append(lines, "- **Branch:** "+text.Line(git.Head{Branch: saved.Branch, Commit: saved.Head}.Describe()))
	if snapshot := result.Snapshot; snapshot != nil {
		lines = append(lines, fmt.Sprintf("- **Snapshot:** %s, with %s; `coco restore %[1]s` brings it back", snapshot.ID, text.Count(snapshot.Files, "changed file")))
	} else {
		lines = append(lines, "- **Snapshot:** none, so the files were not saved: "+text.Line(result.NoSnapshot))
	}
	if len(result.Skipped) > 0 {
		lines = append(lines, "- **Left out:** "+text.Paths(result.Snapshot.SkippedPaths(), 20))
	}
	if withPrompts && len(saved.Story.Talk.Turns) > 0 {
		lines = append(lines, "", "## Prompts")
		for _, prompt := range saved.Story.Talk.Turns {
			lines = append(lines, "", "> "+strings.ReplaceAll(secret.Shown(prompt.Words), "\n", "\n> "))
		}
	}
	return strings.Join(lines, "\n")
}

// restoreNote brings back a checkpoint.md that `git clean` took. It was written
// after its snapshot, which therefore cannot hold it.
func (s Site) restoreNote(folder *workspace.Folder, snapshot *Snapshot) error {
	saved := s.Tasks().SavedBy(snapshot.Session)
	if saved == nil || saved.Snapshot != snapshot.ID || saved.Document == "" || s.lstat(checkpointNotePath) != nil {
		return nil
	}
	return s.writeNote(folder, saved)
}

// writeNote lets git see checkpoint.md only in a CocoPlus project, which commits it.
func (s Site) writeNote(folder *workspace.Folder, saved *task.Saved) error {
	if !cocoplus.InUse(s.Workspace.Root) {
		if err := folder.HideCheckpointNote(); err != nil {
			return err
		}
	}
	return folder.WriteDurable(workspace.CheckpointNote, []byte(saved.Document))
}
