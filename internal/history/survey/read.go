package survey

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/kind"
	"coco/internal/history/store"
	"coco/internal/snapshot"
)

const (
	// A longer log would be stored anew at every look for as long as its program runs.
	maxLogBytes = 64 << 10
	// Past so many changed files, as after a switch of branch, the committed ones are left to git.
	maxCommittedReads = 200
	// Reading more than this again costs more than saving the Tree.
	maxIdleReads, maxIdleBytes = 32, 512 << 10
)

// readStale finds the version of every file that may have changed.
func (s *survey) readStale() error {
	if err := s.askAboutMany(); err != nil {
		return err
	}
	leftToGit, err := s.provedInGit()
	if err != nil {
		return err
	}
	slices.SortStableFunc(s.stale, func(a, b staleFile) int { return cmp.Compare(a.rank(), b.rank()) })
	reading, budget := snapshot.InFolder(s.root, s.Tree.Conventions), s.Budget
	for _, file := range s.stale {
		if err := s.repo.Err(); err != nil {
			return err
		}
		now, seen := &file.entry.Version, file.entry.stamp
		*now = Version{File: reading.Describe(file.path, seen.mode), Size: seen.size, Inode: now.Inode, Base: now.Base, Staged: now.Staged, Ignored: now.Ignored}
		now.Inode = cmp.Or(seen.inode, now.Inode)
		now.Committed = s.isCommitted(file)
		if leftToGit[file.path] {
			now.ID, now.InCommit = now.Base, s.Tree.Head.Commit
		} else if err := s.readOrLeave(reading, file); err != nil {
			return err
		}
		s.noteChange(file)
	}
	s.WorthSaving = s.WorthSaving || budget.Files-s.Budget.Files > maxIdleReads || budget.Bytes-s.Budget.Bytes > maxIdleBytes
	Sort(s.Files)
	return nil
}

// askAboutMany has git say which tracked files are as they were, after a copy or a `touch` has changed all their stamps.
func (s *survey) askAboutMany() error {
	tracked := 0
	for _, file := range s.stale {
		if file.entry.Base != "" && !file.unchanged {
			tracked++
		}
	}
	if tracked <= maxCommittedReads || !s.inGit || s.status.coversAll() {
		return nil
	}
	return s.readStatus(snapshot.Options{})
}

// isCommitted goes by git's word, unless a write after git began might have come after git looked at the file.
func (s *survey) isCommitted(file staleFile) bool {
	if file.unchanged && file.before.Committed && !s.status.covers(file.path) {
		return true
	}
	return s.status.isClean(file.path, file.entry.Base) && !file.entry.stamp.unsettled
}

// provedInGit finds the committed files that need not be read, since git has their very bytes. It calls a
// file unchanged also if a filter or a rule for line ends has dropped some.
func (s *survey) provedInGit() (map[string]bool, error) {
	isMany := s.first || len(s.stale) > maxCommittedReads
	var paths []string
	files := map[string]*entry{}
	for _, file := range s.stale {
		if (isMany || file.entry.stamp.size > store.MaxWholeBytes) && s.isCommitted(file) && !s.Excludes(file.path) {
			paths, files[file.path] = append(paths, file.path), file.entry
		}
	}
	if len(paths) == 0 || !s.inGit {
		return nil, nil
	}
	conversions, err := s.repo.Conversions(s.Tree.Conventions, paths)
	if err != nil {
		return nil, err
	}
	proved := make(map[string]bool, len(paths))
	var converted, ids []string
	for _, path := range paths {
		proved[path] = conversions[path] == git.Verbatim || conversions[path] == git.InLFS
		if conversions[path] == git.Converted {
			converted, ids = append(converted, path), append(ids, files[path].Base)
		}
	}
	sizes, err := s.repo.Sizes(ids) // each of those conversions changes the size
	for i, size := range sizes {
		proved[converted[i]] = size == files[converted[i]].stamp.size
	}
	return proved, err
}

// rank puts edits before new files, those before ignored ones, and all before bulk. Files near the top come first.
func (f staleFile) rank() int {
	const deepest = 1 << 10
	depth := strings.Count(f.path, "/")
	switch {
	case f.entry.stamp.size > store.MaxWholeBytes, f.unchanged:
		return 3*deepest + depth
	case f.entry.Ignored:
		return 2*deepest + depth
	case f.entry.Base == "" && !f.before.Exists():
		return deepest + depth
	default:
		return 0
	}
}

func (s *survey) readOrLeave(reading *snapshot.Reading, file staleFile) error {
	now, seen := &file.entry.Version, file.entry.stamp
	if copied := s.Copied[file.path]; copied.Stamp == seen.sum {
		now.File = copied.File
		return nil
	}
	if now.LeftOut = s.whyNotRead(file); now.LeftOut != "" {
		now.Stamp = seen.sum
		return nil
	}
	s.Budget.Files--
	s.Budget.Bytes -= seen.size
	var keep snapshot.Keep
	if s.Blobs != nil {
		keep = s.Blobs.Keep
	}
	if err := reading.Read([]string{file.path}, keep); err != nil {
		return err
	}
	if reason, isOdd := reading.Odd[file.path]; isOdd {
		now.LeftOut, now.Stamp = reason, seen.sum
		file.entry.stamp.unsettled = seen.unsettled || reason == snapshot.Changing
		return nil
	}
	now.File = reading.Files[file.path]
	isAsBefore := file.before.Committed && now.ID == file.before.ID && now.Base == file.before.Base
	now.Committed = now.Exists() && (now.Committed || now.ID == now.Base || isAsBefore)
	return nil
}

func (s *survey) whyNotRead(file staleFile) snapshot.LeftOut {
	size := file.entry.stamp.size
	// A file that was held, and may only seem changed, keeps its place whatever the limits.
	isHeld := file.untouched && file.before.ID != "" && file.before.InCommit == ""
	switch {
	case s.Excludes(file.path):
		return Excluded
	case size > s.MaxFileBytes:
		return TooLarge
	case size > maxLogBytes && file.entry.Base == "" && kind.IsLog(file.path) && !s.Includes(file.path):
		return LongLog
	case isHeld && size <= store.MaxWholeBytes:
		return ""
	case s.Blobs != nil && !isHeld && size > s.roomFor(file):
		return store.NoRoom
	case s.Budget.Files <= 0, size > s.Budget.Bytes, s.Budget.Time.Err() != nil:
		return NotYet
	default:
		return ""
	}
}

func (s *survey) roomFor(file staleFile) int64 {
	const smallBytes = 64 << 10
	if file.entry.stamp.size <= smallBytes || (file.entry.Base != "" && !file.entry.Ignored) {
		return s.Blobs.Room()
	}
	return s.Blobs.Room() - s.Reserve
}

func (s *survey) noteChange(file staleFile) {
	before, after := file.before, file.entry.Version
	s.Tree.IsBehind = s.Tree.IsBehind || after.LeftOut == NotYet
	s.Tree.IsFull = s.Tree.IsFull || after.LeftOut == store.NoRoom
	isIncomparable := before.LeftOut != "" || after.LeftOut != ""
	switch {
	case s.first, before.Same(after):
	case file.unchanged, isIncomparable && file.untouched:
		s.WorthSaving = s.WorthSaving || before.LeftOut != after.LeftOut || !isIncomparable
	case before.LeftOut == LongLog && after.LeftOut == LongLog:
	default:
		s.Files = append(s.Files, Change{Path: snapshot.Path(file.path), Before: before, After: after, Time: file.entry.stamp.time()})
	}
}

// Waiting lists the files that are NotYet, with the smallest first.
func (t *Tree) Waiting() (paths []string) {
	sizes := map[string]int64{}
	for path, version := range t.Unknown("") {
		if version.LeftOut == NotYet {
			paths, sizes[path] = append(paths, path), version.Size
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	return paths
}

// CopyAhead stores a file while nobody holds the history's lock, for Options.Copied. It reports whether it could.
func CopyAhead(root, path string, conventions git.Conventions, keep snapshot.Keep) (Version, bool) {
	seen := stampAt(joined(root, path))
	version, err := Read(snapshot.InFolder(root, conventions), path, keep)
	version.Stamp = seen.sum
	return version, err == nil && version.ID != "" && stampAt(joined(root, path)).sum == seen.sum
}
