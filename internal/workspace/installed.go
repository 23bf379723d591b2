package workspace

import (
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
)

// installedFiles remembers the work-tree files that `coco install` wrote, each
// with a checksum of what it left there. Until someone edits them they are not
// the user's uncommitted work.
type installedFiles struct {
	Version int               `json:"version"`
	Sums    map[string]uint32 `json:"files"`
}

// GitStateDir holds what must survive `git clean -x`, for this work tree.
func (w *Workspace) GitStateDir() string { return filepath.Join(w.GitDir, "coco") }

func (w *Workspace) installedFilesPath() string {
	return filepath.Join(w.GitStateDir(), "installed-files.json")
}

// RecordInstalled replaces the record with the present content of the named files.
func (w *Workspace) RecordInstalled(names []string) error {
	if !w.InGit() {
		return nil // nothing is uncommitted there
	}
	record := installedFiles{Version: 1, Sums: map[string]uint32{}}
	for _, name := range names {
		if data, err := os.ReadFile(w.Abs(name)); err == nil {
			record.Sums[name] = crc32.ChecksumIEEE(data)
		}
	}
	if len(record.Sums) == 0 {
		return os.RemoveAll(w.installedFilesPath())
	}
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return ReplaceFile(w.installedFilesPath(), data, 0o644)
}

// AsInstalled returns a test of whether a work-tree file is just as install left it.
func (w *Workspace) AsInstalled() func(name string) bool {
	var record installedFiles
	if data, err := os.ReadFile(w.installedFilesPath()); err == nil {
		_ = json.Unmarshal(data, &record) // a damaged record only makes those files count
	}
	return func(name string) bool {
		sum, recorded := record.Sums[name]
		if !recorded {
			return false
		}
		data, err := os.ReadFile(w.Abs(name))
		return err == nil && crc32.ChecksumIEEE(data) == sum
	}
}

// UsersWork returns a test for the uncommitted files that are the user's work, and not coco's own.
func (w *Workspace) UsersWork() func(name string) bool {
	asInstalled := w.AsInstalled()
	return func(name string) bool { return !IsBookkeeping(name) && !asInstalled(name) }
}
