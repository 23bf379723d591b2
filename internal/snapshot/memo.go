package snapshot

import (
	"io/fs"
	"os"
	"time"

	"coco/internal/git"
)

// Memo spares a look the work that the one before it did. It is plain JSON, and
// the zero Memo knows nothing. Keep it only as long as the bytes that were kept
// with it: a file that it knows is not handed to a Keep again.
type Memo struct {
	Index       stamp           `json:"index"`
	Conventions git.Conventions `json:"conventions"`
	Flagged     []flaggedEntry  `json:"flagged,omitempty"`
	Files       []knownFile     `json:"files,omitempty"`
}

type flaggedEntry struct {
	Path    Path    `json:"path"`
	Staging Staging `json:"staging"`
}

type knownFile struct {
	Path  Path  `json:"path"`
	Stamp stamp `json:"stamp"`
	File  File  `json:"file"`
}

// takeFiles empties the list, so that it keeps only what this look meets again.
func (m *Memo) takeFiles() map[string]knownFile {
	known := make(map[string]knownFile, len(m.Files))
	for _, file := range m.Files {
		known[string(file.Path)] = file
	}
	m.Files = nil
	return known
}

// stamp is a file's inode, size, and times of modification and of change. No
// program can set the last, so `cp -p` and `touch` do not hide a write.
type stamp [4]int64

func stampOf(info fs.FileInfo) stamp {
	inode, changed := inodeOf(info)
	return stamp{inode, info.Size(), info.ModTime().UnixNano(), changed}
}

// settled reports whether another write is sure to change the stamp. One in the
// same tick of the file system's clock would not.
func (s stamp) settled(now time.Time) bool {
	changed := time.Unix(0, s[3])
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(changed) > tick
}

// settledStamp returns the zero stamp for a file that is missing or has only just been written.
func settledStamp(path string) (stamp, bool) {
	now := time.Now()
	info, err := os.Stat(path)
	if err != nil || !stampOf(info).settled(now) {
		return stamp{}, false
	}
	return stampOf(info), true
}
