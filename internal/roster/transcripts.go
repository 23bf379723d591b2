package roster

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/parallel"
	"coco/internal/session"
	"coco/internal/workspace"
)

// maxReplayed bounds the transcripts that one list reads whole.
const maxReplayed = 100

// transcript is a file, and what has been read of it.
type transcript struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// ID is "" if the file is no main session's. Dir is where that began.
	ID    string `json:"id,omitempty"`
	Dir   string `json:"dir,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Row is set once the whole file has been read.
	Row    *Row     `json:"row,omitempty"`
	Edited []string `json:"edited,omitempty"`
}

// fromTranscripts lists the recent sessions that no hook has seen. A file that
// cannot be read is left out: `coco report FILE` says why.
func (r *Roster) fromTranscripts(wholeMachine bool, stored []Row) []Row {
	cached := readCache()
	var known, wanted []*transcript
	seen := map[string]bool{}
	for _, file := range recentTranscripts(stored) {
		if earlier := cached[file.Path]; earlier != nil && earlier.Size == file.Size && earlier.Modified.Equal(file.Modified) {
			file = earlier
		} else {
			file.peek()
		}
		if file.ID != "" && file.Dir == "" {
			r.locate(file)
		}
		known = append(known, file)
		if file.ID == "" || seen[file.ID] || len(wanted) == maxReplayed || (!wholeMachine && !isIn(r.Here, file.Dir)) {
			continue
		}
		seen[file.ID] = true
		if record, _ := r.Store.Load(file.ID); record == nil {
			wanted = append(wanted, file)
		}
	}
	records := make([]*session.Record, len(wanted))
	parallel.Each(len(wanted), func(i int) { records[i] = r.replay(wanted[i]) })
	var rows []Row
	for i, record := range records {
		file := wanted[i]
		if record != nil {
			r.summarise(file, record)
		}
		if file.Row != nil {
			row := *file.Row
			row.edited = slices.Clone(file.Edited)
			row.place(workspace.At(row.Worktree))
			rows = append(rows, row)
		}
	}
	writeCache(known, cached)
	return rows
}

// recentTranscripts lists the files that no stored session names, last written first.
func recentTranscripts(stored []Row) []*transcript {
	var files []*transcript
	for _, path := range registry.AllTranscripts(os.Getenv) {
		info, err := os.Stat(path)
		isStored := slices.ContainsFunc(stored, func(row Row) bool { return row.transcript == path })
		if err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) < Recent && !isStored {
			files = append(files, &transcript{Path: path, Size: info.Size(), Modified: info.ModTime()})
		}
	}
	slices.SortStableFunc(files, func(a, b *transcript) int { return b.Modified.Compare(a.Modified) })
	return files
}

// peek finds the session's id and folder.
func (t *transcript) peek() {
	if header, _ := registry.ReadHeader(t.Path); header.Adapter != nil && !header.SubAgent {
		t.Agent, t.ID, t.Dir = header.Adapter.Name(), header.SessionID, header.Dir
	}
}

// locate is for a transcript that names no folder.
func (r *Roster) locate(file *transcript) {
	adapter, err := registry.Named(file.Agent)
	if err != nil {
		return
	}
	if dir := filedUnder(r.Here, adapter, file.Path); dir != "" {
		file.Dir, file.Row = dir, nil
	}
}

// replay reads a file that has no Row yet. It returns nil for any other.
func (r *Roster) replay(wanted *transcript) *session.Record {
	if wanted.Row != nil {
		return nil
	}
	file, err := os.Open(wanted.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	record, _, _ := engine.Replay(file, r.Rules, config.Load(workspace.Around(wanted.Dir)), wanted.Dir)
	return record
}

func (r *Roster) summarise(file *transcript, record *session.Record) {
	if record.Turns+record.Calls == 0 {
		return
	}
	if record.LastActive.IsZero() {
		record.LastActive = file.Modified
	}
	began := filepath.FromSlash(cmp.Or(record.Root, file.Dir))
	tree := workspace.Around(began)
	record.ID, record.Root = file.ID, tree.Root
	row := r.rowOf(record)
	row.FromTranscript, file.Row, file.Edited = true, &row, nil
	// The record names files from the folder that the session began in.
	for _, name := range row.edited {
		if !filepath.IsAbs(name) {
			name = filepath.Join(began, name)
		}
		if name, inside := tree.Rel(name); inside {
			file.Edited = append(file.Edited, name)
		}
	}
}
