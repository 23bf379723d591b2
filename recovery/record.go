package recovery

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
	recordsDir    = "checkpoints"
	recordVersion = 2
	keptRecords   = 50
)

// record is a session's latest save. It is private, as it holds the user's own
// words, and each session has its own, so none can lose another's.
type record struct {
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

func recordName(sessionID string) string { return recordsDir + "/" + session.Stem(sessionID) + ".json" }

// openRecords opens the work tree's share of the state folder, and makes nothing.
func (s Site) openRecords() (*workspace.Folder, error) {
	return workspace.OpenPrivate(s.Workspace.PrivateDir())
}

// readRecord returns nil if there is none.
func readRecord(folder *workspace.Folder, name string) (*record, error) {
	data, err := folder.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	saved := new(record)
	if err := json.Unmarshal(data, saved); err != nil || saved.Version == 0 {
		return nil, fmt.Errorf("the checkpoint %s is damaged; `coco checkpoint` writes a new one, and `coco recover list` still shows its files", folder.Path(name))
	}
	if saved.Version > recordVersion {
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

// readRecords returns the whole records, newest first, and what is wrong with the rest.
func readRecords(folder *workspace.Folder) ([]*record, error) {
	entries, faults := folder.ReadDir(recordsDir)
	var records []*record
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		saved, err := readRecord(folder, recordsDir+"/"+entry.Name())
		if faults = errors.Join(faults, err); saved != nil {
			saved.written = info.ModTime()
			records = append(records, saved)
		}
	}
	slices.SortFunc(records, func(a, b *record) int { return cmp.Or(b.written.Compare(a.written), b.Time.Compare(a.Time)) })
	return records, faults
}

// ownRecord returns the session's record, or nil if it has none that can be read.
func (s Site) ownRecord() *record { return s.recordOf(s.sessionID()) }

func (s Site) recordOf(sessionID string) *record {
	folder, err := s.openRecords()
	if err != nil {
		return nil
	}
	defer folder.Close()
	saved, _ := readRecord(folder, recordName(sessionID))
	return saved
}

// newRecord is the session's record brought up to date. Without a new note it keeps the old.
func (s Site) newRecord(note string) (*record, error) {
	saved := cmp.Or(s.ownRecord(), &record{})
	head, err := s.git().Head()
	saved.Version = recordVersion
	saved.Session, saved.Time = s.sessionID(), s.Now
	saved.Branch, saved.Head = head.Branch, head.Commit
	if note = strings.TrimSpace(secret.Shown(note)); note != "" {
		saved.Note, saved.Noted = text.ClipMiddle(note, 2000), s.Now
	}
	if s.Session != nil && (s.Session.Task() != "" || saved.Story.Talk.Task().Request == "") {
		saved.Story = s.Session.Story()
	}
	return saved, err
}

func (s Site) writeRecord(saved *record) error {
	folder, err := s.Workspace.Private()
	if err != nil {
		return err
	}
	defer folder.Close()
	data, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	if err := folder.WriteDurable(recordName(saved.Session), data); err != nil {
		return err
	}
	if entries, _ := folder.ReadDir(recordsDir); len(entries) > keptRecords {
		records, _ := readRecords(folder)
		for _, old := range records[min(len(records), keptRecords):] {
			_ = folder.Remove(recordName(old.Session))
		}
	}
	return nil
}

// KeepTask saves the task of a session that is known only from its transcript, so that another can take it over.
func (s Site) KeepTask() error { return s.saveBrief("") }

func (s Site) saveBrief(note string) error {
	saved, err := s.newRecord(note)
	if err != nil {
		return err
	}
	return s.writeRecord(saved)
}

// hasCheckpoint reports whether this session has written one, itself or through CocoPlus.
func (s Site) hasCheckpoint() bool {
	if saved := s.ownRecord(); saved != nil && !saved.Checkpointed.Before(s.since()) {
		return true
	}
	note, _, err := cocoplus.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote))
	return err == nil && !note.Date.Before(s.since()) && (note.Session == "" || s.Session == nil || note.Session == s.Session.ID)
}

// WasSaved reports whether the session's task has been saved for another to take up.
func (s Site) WasSaved() bool { return s.ownRecord() != nil || s.hasCheckpoint() }

// LastSaved returns this work tree's latest checkpoint or saved brief. The time is zero without one.
func (s Site) LastSaved() (when time.Time, sessionID string) {
	if note, _, err := cocoplus.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote)); err == nil {
		when, sessionID = note.Date, note.Session
	}
	if folder, err := s.openRecords(); err == nil {
		defer folder.Close()
		if records, _ := readRecords(folder); len(records) > 0 && !records[0].Time.Before(when) {
			when, sessionID = records[0].Time, records[0].Session
		}
	}
	return when, sessionID
}
