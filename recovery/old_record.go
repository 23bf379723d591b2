package recovery

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Earlier releases kept their last commit or restore in a file of its own. Whatever
// first needs it turns it into steps of the history, and deletes it.

// oldRecord is that file. Version 1 has no flags, and names a filtered file by what the filter made of it.
type oldRecord struct {
	Version int    `json:"version"`
	Before  string `json:"before"` // the snapshot taken first
	Done    bool   `json:"done"`
	Undoing bool   `json:"undoing"`

	Restored string          `json:"restored"` // a restore's snapshot
	Subject  string          `json:"subject"`  // a commit's
	Commit   string          `json:"commit"`   // once it exists
	Held     []snapshot.Path `json:"held"`     // staged paths that the commit left out

	// Work and Index hold what the operation left at each path that it changed.
	Work      map[snapshot.Path]git.Entry        `json:"work"`
	Index     map[snapshot.Path]snapshot.Staging `json:"index"`
	Displaced []snapshot.Path                    `json:"displaced"`
}

const newestOldRecord = 2

func (s Site) oldRecordPath() string {
	return filepath.Join(s.Workspace.GitStateDir(), "operation.json")
}

func (s Site) adoptOldRecord() error {
	if !s.Workspace.InGit() {
		return nil
	}
	path := s.oldRecordPath()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var old oldRecord
	if err == nil {
		err = json.Unmarshal(data, &old)
	}
	if err == nil && (old.Version < 1 || old.Version > newestOldRecord) {
		err = fmt.Errorf("it has version %d", old.Version)
	}
	if err == nil {
		err = s.fileOldRecord(old)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s (%w); `coco history --snapshots` shows the snapshot taken before each change", path, err)
	}
	return os.RemoveAll(path)
}

func (s Site) fileOldRecord(old oldRecord) error {
	saved, err := s.findSnapshot(old.Before)
	if err != nil {
		return err
	}
	before, err := s.load(saved)
	if err != nil {
		return err
	}
	scratch, err := s.newScratch()
	if err != nil {
		return err
	}
	defer removeScratch(scratch)
	step := old.begin(saved)
	earlier, err := s.addOldFiles(step, old, saved, before, scratch)
	if err != nil {
		return err
	}
	index := before.index()
	for _, path := range slices.Sorted(maps.Keys(old.Index)) {
		step.Staging = append(step.Staging, survey.Restaging{Path: path, Before: index[string(path)], After: old.Index[path]})
	}
	steps := []*history.Step{step}
	if len(old.Displaced) > 0 {
		moved := old.begin(saved)
		moved.Planned, moved.Unfinished = false, true
		for _, name := range old.Displaced {
			moved.Moves = append(moved.Moves, survey.Move{From: name, To: old.displacedTo(name)})
		}
		steps = slices.Insert(steps, 0, moved)
	}
	if old.Undoing {
		steps = append(steps, &history.Step{Author: history.Author{By: history.ByUndo}, Own: history.Own{Snapshot: saved.ID, Planned: true, Unfinished: true}})
	}
	place, err := s.archive().ForOperation(s.Workspace)
	for _, one := range steps {
		if err == nil {
			_, err = place.File(one, earlier)
		}
	}
	return err
}

func (old oldRecord) begin(before *Snapshot) *history.Step {
	step := &history.Step{Author: history.Author{By: history.ByRestore, Summary: restoreCommand(old.Restored, false)}, Time: before.Time, Group: before.Commit}
	isHalfDone := !old.Done && !old.Undoing
	step.Own = history.Own{Snapshot: before.ID, Source: old.Restored, Planned: isHalfDone, Unfinished: isHalfDone, Subject: old.Subject, KeptStaged: old.Held}
	step.From = git.Head{Branch: before.Branch, Commit: before.Head}
	step.To = step.From
	if old.Restored == "" {
		step.Author, step.Planned = commitAuthor(old.Subject), isHalfDone || old.Commit == ""
	}
	if old.Commit != "" {
		step.To.Commit = old.Commit
	}
	return step
}

func (old oldRecord) displacedTo(name snapshot.Path) snapshot.Path {
	return snapshot.Path(workspace.FolderName+"/"+workspace.OldDisplacedDir+"/"+old.Before+"/") + name
}

// addOldFiles gives a step the record's files, and returns the source of what they replaced.
func (s Site) addOldFiles(step *history.Step, old oldRecord, saved *Snapshot, before *state, scratch string) (snapshot.Source, error) {
	reading, err := snapshot.Look(s.git(), snapshot.Options{})
	if err != nil {
		return nil, err
	}
	paths := history.Strings(slices.Sorted(maps.Keys(old.Work)))
	// Without the restored snapshot, a filtered file of version 1 counts as later work.
	if restored, err := s.findSnapshot(old.Restored); err == nil && old.Version == 1 {
		exact, err := reading.Smudge(restored.Commit, paths, scratch, nil)
		if err != nil {
			return nil, err
		}
		for path, file := range exact {
			old.Work[snapshot.Path(path)] = file.Entry
		}
	}
	then := before.files()
	for _, name := range old.Displaced {
		delete(then, string(name)) // the file itself comes back, not git's older copy
	}
	maps.DeleteFunc(then, func(_ string, file snapshot.File) bool { return file.Mode == git.Submodule })
	earlier, err := s.contentOf(saved, before, then, paths, reading, scratch)
	for _, path := range paths {
		change := survey.Change{Path: snapshot.Path(path), Before: survey.Version{File: then[path]}}
		change.After.Entry = old.Work[change.Path]
		if change.Before.Exists() && !git.IsID(change.Before.ID) {
			change.Before.ID, change.Before.LeftOut = "", "was left to Git LFS"
		}
		step.Files = append(step.Files, change)
	}
	return earlier, err
}
