package history

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// edit is what an edit tool's files held just before it ran, or just after.
// Only those files are read, so an edit costs no look at the place.
type edit struct {
	Author           // zero before the call
	Key    string    `json:"key,omitempty"`
	Time   time.Time `json:"time"`
	// Noted is Time by the real clock.
	Noted time.Time   `json:"noted"`
	Files []notedFile `json:"files"`
	// Stored is what it added to the size of the history.
	Stored int64 `json:"stored,omitempty"`

	name string
}

type notedFile struct {
	Path    snapshot.Path `json:"path"`
	File    snapshot.File `json:"file"`
	Size    int64         `json:"size"`
	Inode   uint64        `json:"inode,omitempty"`
	Written time.Time     `json:"written"`
}

func (f notedFile) version() survey.Version {
	return survey.Version{File: f.File, Size: f.Size, Inode: f.Inode}
}

// notedEdits returns the edits since the last look, oldest first.
func (h *History) notedEdits() (edits []*edit) {
	for _, rest := range namesAfter(h.folder, pendingDir, editPrefix) {
		edits = append(edits, h.readEdit(rest))
	}
	return edits
}

func (h *History) readEdit(rest string) *edit {
	e := &edit{name: pendingDir + "/" + editPrefix + rest}
	if data, err := h.folder.ReadFile(e.name); err != nil || json.Unmarshal(data, e) != nil {
		return &edit{name: e.name} // its files are still found, and put down to whoever was at work
	}
	return e
}

// noteEdit reads an edit tool's files, given by their real paths.
func (h *History) noteEdit(paths []string, key string, author Author) (*edit, error) {
	conventions, err := h.prepareToStore()
	if err != nil {
		return nil, err
	}
	note := &edit{Author: author, Key: key, Time: h.now, Noted: h.archive.Clock()}
	return note, h.asWriter(func() error {
		for _, path := range paths {
			if err := h.noteFile(note, path, conventions); err != nil {
				return err
			}
		}
		if len(note.Files) == 0 {
			return nil
		}
		note.Stored, h.blobs.Added = h.blobs.Added, 0
		data, err := json.Marshal(note)
		if err != nil {
			return err
		}
		return h.folder.WriteFile(fmt.Sprintf("%s/%s%019d-%d", pendingDir, editPrefix, note.Noted.UnixNano(), os.Getpid()), data)
	})
}

func (h *History) noteFile(note *edit, path string, conventions git.Conventions) error {
	noted := notedFile{Path: h.names.of(path), Written: note.Noted}
	if info, err := os.Lstat(path); err == nil {
		noted.Size, noted.Inode, noted.Written = info.Size(), disk.FactsOf(info).Inode, disk.ChangeTime(info)
	}
	if noted.Size > h.settings.MaxFileBytes || h.forbids(path, false) {
		return nil
	}
	version, err := readVersion(path, conventions, h.keep())
	if err == nil && version.LeftOut == "" {
		noted.File = version.File
		note.Files = append(note.Files, noted)
	}
	return err
}

// prepareToStore sets the store's limit without reading the last look, and returns how files get their ids.
func (h *History) prepareToStore() (git.Conventions, error) {
	last, hasLooked := peek(h.dir)
	h.blobs.Limit(h.settings.MaxBytes - last.Bytes)
	switch {
	case hasLooked:
		return last.Marks.Conventions, nil
	case h.ws.InGit():
		return h.repo.Conventions()
	default:
		return git.Conventions{FileMode: true, Symlinks: true}, nil
	}
}

// mayHaveDiscarded reports whether an edit took so much out of a file that a look should judge it at once.
func (h *History) mayHaveDiscarded(after *edit) bool {
	const maxSearched = 8 // of the calls that ran beside it
	var before []notedFile
	rests := namesAfter(h.folder, pendingDir, editPrefix)
	for _, rest := range slices.Backward(rests[max(len(rests)-maxSearched, 0):]) {
		if e := h.readEdit(rest); e.Key == after.Key && e.By == "" {
			before = e.Files
			break
		}
	}
	return slices.ContainsFunc(after.Files, func(now notedFile) bool {
		at := slices.IndexFunc(before, func(was notedFile) bool { return was.Path == now.Path })
		if at < 0 {
			return now.Size == 0
		}
		return before[at].Size > 0 && h.lostMuch(before[at].File.ID, now.File.ID)
	})
}

// lostMuch is a quick test that errs towards yes.
func (h *History) lostMuch(beforeID, afterID string) bool {
	before, wasText := h.text(beforeID)
	after, isText := h.text(afterID)
	if !wasText || !isText || len(after) == 0 {
		return beforeID != afterID
	}
	start, end := sharedEnds(before, after)
	return linesOf(before[start:len(before)-end]).minus(linesOf(after[start:len(after)-end])).size() > maxRetractedLines
}
