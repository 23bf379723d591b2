package survey

import (
	"errors"
	"hash/crc32"
	"path/filepath"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// ErrDamaged means that what was stored of the last look cannot be used.
var ErrDamaged = errors.New("the record of the last look is damaged")

// Checksum is that of the stored forms.
func Checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// Marks are git's side of a Tree.
type Marks struct {
	Head        git.Head        `json:"head"`
	Operation   string          `json:"operation,omitempty"` // a merge or the like that is under way
	Stashes     []string        `json:"stashes,omitempty"`
	Conventions git.Conventions `json:"conventions"`
	IndexName   string          `json:"index"`

	IndexStamp   uint64 `json:"index_stamp"`
	IndexSum     uint64 `json:"index_sum"`
	ExcludeStamp uint64 `json:"exclude_stamp"`
}

func (m Marks) equal(other Marks) bool {
	return m.Head == other.Head && m.Operation == other.Operation && slices.Equal(m.Stashes, other.Stashes) &&
		m.IndexName == other.IndexName && m.IndexStamp == other.IndexStamp && m.ExcludeStamp == other.ExcludeStamp
}

// readGit brings the Marks up to date, and reports whether what is ignored or tracked may have changed.
func (s *survey) readGit() (recheck bool, err error) {
	if s.NoGit {
		return false, nil
	}
	marks, ws := &s.Tree.Marks, s.repo.Workspace()
	marks.IndexStamp = stampAt(filepath.Join(ws.GitDir, "index")).sum
	marks.ExcludeStamp = stampAt(ws.ExcludeFile()).sum
	marks.Operation = s.repo.InProgress()
	marks.Stashes = s.repo.Stashes()
	if marks.Head, err = s.repo.Head(); err != nil {
		return false, err
	}
	moved := s.first || marks.Head.Commit != s.last.Head.Commit
	if !moved && marks.IndexStamp != s.last.IndexStamp {
		entries, err := s.repo.IndexEntries()
		if err != nil {
			return false, err
		}
		moved = sumOf(entries) != s.last.IndexSum
	}
	if !moved {
		return marks.ExcludeStamp != s.last.ExcludeStamp, nil
	}
	return true, s.readStatus()
}

func (s *survey) readStatus() error {
	reading, err := snapshot.Look(s.repo, snapshot.Options{})
	if err != nil {
		return err
	}
	last, err := s.lastIndex()
	if err != nil {
		return err
	}
	lines := newIndex(reading)
	s.index = func() (index, error) { return lines, nil }
	s.dirty = map[string]bool{}
	for _, path := range reading.Dirty() {
		s.dirty[path] = true
	}
	if !s.first {
		s.Staging = lines.since(last)
	}
	s.Index = lines.encode()
	s.Tree.Head, s.Tree.Conventions = reading.Head, reading.Conventions
	s.Tree.IndexName, s.Tree.IndexSum = indexName(s.Index), sumOf(reading.Index)
	return nil
}
