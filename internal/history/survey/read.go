package survey

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"coco/internal/snapshot"
)

const (
	// MaxIgnoredBytes takes in settings and keys, and leaves out most logs and programs.
	MaxIgnoredBytes = 256 << 10
	// Past so many changed files, as after a switch of branch, the committed ones are left to git.
	maxCommittedReads = 200
	// Reading more than this again costs more than saving the Tree.
	maxIdleReads, maxIdleBytes = 32, 512 << 10
)

// readStale finds the version of every file that may have changed.
func (s *survey) readStale() error {
	// A copied work tree or a `touch` of everything changes stamps, and git knows which files are as they were.
	askedAll := s.status != nil && len(s.status.paths) == 0
	if len(s.stale) > maxCommittedReads && !askedAll && !s.NoGit {
		if err := s.readStatus(snapshot.Options{}); err != nil {
			return err
		}
	}
	// If there are too many, edits come before new files, and those near the top before deep ones.
	slices.SortStableFunc(s.stale, func(a, b staleFile) int { return cmp.Compare(a.rank(), b.rank()) })
	reading := snapshot.InFolder(s.root, s.Tree.Conventions)
	var reads int
	var readBytes int64
	for _, file := range s.stale {
		if err := s.repo.Err(); err != nil {
			return err
		}
		now := &file.entry.Version
		seen := file.entry.stamp
		*now = Version{File: reading.Describe(file.path, seen.mode), Size: seen.size, Base: now.Base, Staged: now.Staged, Ignored: now.Ignored}
		// A write after git began might have come after git looked at the file.
		now.Committed = s.status.isClean(file.path, now.Base) && !seen.unsettled
		tooLarge := seen.size > s.MaxFileBytes || (now.Ignored && seen.size > MaxIgnoredBytes)
		switch {
		case now.Committed && (s.first || tooLarge || len(s.stale) > maxCommittedReads):
			now.ID, now.InCommit = now.Base, s.Tree.Head.Commit
		case tooLarge:
			now.LeftOut = TooLarge
		case reads >= s.MaxFiles && now.Base == "":
			now.LeftOut = TooMany
		case s.Keep != nil && !s.Fits(seen.size) && (!file.untouched || file.before.ID == ""):
			now.LeftOut, file.entry.stamp.unsettled = NoRoom, true
		default:
			reads++
			readBytes += seen.size
			if err := s.read(reading, &file); err != nil {
				return err
			}
		}
		s.noteChange(file)
	}
	s.WorthSaving = s.WorthSaving || reads > maxIdleReads || readBytes > maxIdleBytes
	Sort(s.Files)
	return nil
}

func (f staleFile) rank() int {
	const deepest = 1 << 10
	switch depth := strings.Count(f.path, "/"); {
	case f.entry.Ignored:
		return 2*deepest + depth
	case f.entry.Base == "" && !f.before.Exists():
		return deepest + depth
	default:
		return 0
	}
}

func (s *survey) read(reading *snapshot.Reading, file *staleFile) error {
	err := reading.Read([]string{file.path}, func(content snapshot.Content) error {
		if file.before.InCommit != "" && content.Size == file.before.Size && content.File.ID != file.before.ID {
			// With CRLF on the disk and LF in git, a file that was only touched has another id.
			data, err := io.ReadAll(content)
			if err != nil {
				return err
			}
			if reading.BlobID(snapshot.WithLF(data)) == file.before.ID {
				file.before.ID, file.before.InCommit = content.File.ID, ""
			}
			content.Reader = bytes.NewReader(data)
		}
		file.entry.Size = content.Size
		if s.Keep == nil {
			return nil
		}
		return s.Keep(content)
	})
	now := &file.entry.Version
	if reason, isOdd := reading.Odd[file.path]; isOdd {
		now.LeftOut = reason
		file.entry.stamp.unsettled = file.entry.stamp.unsettled || reason != snapshot.Unreadable
		return err
	}
	now.File = reading.Files[file.path]
	now.Committed = now.Exists() && (now.Committed || now.ID == now.Base || (file.before.Committed && now.ID == file.before.ID && now.Base == file.before.Base))
	return err
}

func (s *survey) noteChange(file staleFile) {
	before, after := file.before, file.entry.Version
	incomparable := before.LeftOut != "" || after.LeftOut != ""
	switch {
	case before.Same(after):
	case file.unchanged, incomparable && file.untouched:
		s.WorthSaving = s.WorthSaving || before.LeftOut != after.LeftOut || file.unchanged
	case after.Ignored && after.LeftOut != "" && before.ID == "":
		// A large log or database, which was never held.
	default:
		s.Files = append(s.Files, Change{snapshot.Path(file.path), before, after, time.Unix(0, file.entry.stamp.changed)})
	}
}
