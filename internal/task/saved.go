package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"coco/internal/cocoplus"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	savesDir     = "checkpoints"
	savedVersion = 2
	keptSaves    = 50
)

// Saved is a session's latest save. It is private, as it holds the user's own
// words, and each session has its own, so none can lose another's.
type Saved struct {
	Version  int           `json:"version"`
	Session  string        `json:"session"`
	Time     time.Time     `json:"time"`
	Branch   string        `json:"branch"`
	Head     string        `json:"head"`
	Note     string        `json:"note,omitempty"`
	Noted    time.Time     `json:"noted,omitzero"`
	Story    session.Story `json:"story"`
	Snapshot string        `json:"snapshot,omitempty"`
	// Checkpointed is the time of the session's last checkpoint; zero if only briefs were saved.
	Checkpointed time.Time `json:"checkpointed,omitzero"`
	Document     string    `json:"document,omitempty"` // its checkpoint.md

	written time.Time
}

func saveName(sessionID string) string { return savesDir + "/" + session.Stem(sessionID) + ".json" }

// openSaves opens the work tree's share of the state folder, and makes nothing.
func (k Keeper) openSaves() (*workspace.Folder, error) {
	return workspace.OpenPrivate(k.Workspace.PrivateDir())
}

// readSave returns nil if there is none.
func readSave(folder *workspace.Folder, name string) (*Saved, error) {
	data, err := folder.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	saved := new(Saved)
	if err := json.Unmarshal(data, saved); err != nil || saved.Version == 0 {
		return nil, fmt.Errorf("the checkpoint %s is damaged; `coco checkpoint` writes a new one, and `coco history --snapshots` still shows its files", folder.Path(name))
	}
	if saved.Version > savedVersion {
		return nil, fmt.Errorf("a newer coco wrote %s; upgrade coco", folder.Path(name))
	}
	if saved.Version == 1 {
		var old struct {
			Story struct {
				Prompts session.PromptsV1 `json:"prompts"`
			} `json:"story"`
		}
		err = json.Unmarshal(data, &old)
		saved.Story = session.Story{Talk: old.Story.Prompts.Talk(), Work: saved.Story.Work.FromV1()}
	}
	return saved, err
}

// readSaves returns the whole saves, newest first, and what is wrong with the rest.
func readSaves(folder *workspace.Folder) ([]*Saved, error) {
	entries, faults := folder.ReadDir(savesDir)
	var saves []*Saved
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		saved, err := readSave(folder, savesDir+"/"+entry.Name())
		if faults = errors.Join(faults, err); saved != nil {
			saved.written = info.ModTime()
			saves = append(saves, saved)
		}
	}
	slices.SortFunc(saves, func(a, b *Saved) int { return cmp.Or(b.written.Compare(a.written), b.Time.Compare(a.Time)) })
	return saves, faults
}

// ownSave returns the session's save, or nil if it has none that can be read.
func (k Keeper) ownSave() *Saved { return k.SavedBy(k.sessionID()) }

// SavedBy returns any session's save, or nil.
func (k Keeper) SavedBy(sessionID string) *Saved {
	folder, err := k.openSaves()
	if err != nil {
		return nil
	}
	defer folder.Close()
	saved, _ := readSave(folder, saveName(sessionID))
	return saved
}

// NewSave is the session's save brought up to date. Without a new note it keeps the old.
func (k Keeper) NewSave(note string) (*Saved, error) {
	saved := cmp.Or(k.ownSave(), &Saved{})
	head, err := k.git().Head()
	saved.Version = savedVersion
	saved.Session, saved.Time = k.sessionID(), k.Now
	saved.Branch, saved.Head = head.Branch, head.Commit
	if note = strings.TrimSpace(secret.Shown(note)); note != "" {
		saved.Note, saved.Noted = text.ClipMiddle(note, 2000), k.Now
	}
	if k.Session != nil && (k.Session.Task() != "" || saved.Story.Talk.Task().Request == "") {
		saved.Story = k.Session.Story()
	}
	return saved, err
}

// Write replaces a session's save, and drops the oldest of the others.
func (k Keeper) Write(saved *Saved) error {
	folder, err := k.Workspace.Private()
	if err != nil {
		return err
	}
	defer folder.Close()
	data, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	if err := folder.WriteDurable(saveName(saved.Session), data); err != nil {
		return err
	}
	if entries, _ := folder.ReadDir(savesDir); len(entries) > keptSaves {
		saves, _ := readSaves(folder)
		for _, old := range saves[min(len(saves), keptSaves):] {
			_ = folder.Remove(saveName(old.Session))
		}
	}
	return nil
}

// Save keeps the session's task, with a note if there is one, so that another session can take it over.
func (k Keeper) Save(note string) error {
	saved, err := k.NewSave(note)
	if err != nil {
		return err
	}
	return k.Write(saved)
}

// HasCheckpoint reports whether this session has written one, itself or through CocoPlus.
func (k Keeper) HasCheckpoint() bool {
	if saved := k.ownSave(); saved != nil && !saved.Checkpointed.Before(k.Since()) {
		return true
	}
	note, _, err := cocoplus.ReadCheckpoint(k.Workspace.Path(workspace.CheckpointNote))
	return err == nil && !note.Date.Before(k.Since()) && (note.Session == "" || k.Session == nil || note.Session == k.Session.ID)
}

// WasSaved reports whether the session's task has been saved for another to take up.
func (k Keeper) WasSaved() bool { return k.ownSave() != nil || k.HasCheckpoint() }

// LastSaved returns this work tree's latest checkpoint or saved brief. The time is zero without one.
func (k Keeper) LastSaved() (when time.Time, sessionID string) {
	if note, _, err := cocoplus.ReadCheckpoint(k.Workspace.Path(workspace.CheckpointNote)); err == nil {
		when, sessionID = note.Date, note.Session
	}
	if folder, err := k.openSaves(); err == nil {
		defer folder.Close()
		if saves, _ := readSaves(folder); len(saves) > 0 && !saves[0].Time.Before(when) {
			when, sessionID = saves[0].Time, saves[0].Session
		}
	}
	return when, sessionID
}
