package survey

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"coco/internal/snapshot"
)

// staleFile is an entry of the new Tree whose version has yet to be found.
type staleFile struct {
	path   string
	entry  *entry
	before Version
	// unchanged is set if it is read for another reason than a write, and untouched
	// if its stamp, though not to be trusted, is the same.
	unchanged, untouched bool
}

func (s *survey) compareAll() error { return s.compare(s.last.top, s.Tree.top, "", false, false) }

// compare notes the files that are gone, and those to read. wasClosed and
// isClosed say whether a missing entry may only mean that nobody looked.
func (s *survey) compare(old, now *folder, prefix string, wasClosed, isClosed bool) error {
	if old == now {
		return nil
	}
	if !wasClosed && !isClosed {
		s.compareLeftOut(old, now, prefix)
	}
	if old != nil {
		wasClosed = old.closed != ""
	}
	if now != nil {
		isClosed = now.closed != ""
	}
	s.compareFolder(old, now, prefix, wasClosed, isClosed)
	if now == nil || now.rows == "" {
		if err := s.compareFiles(old, now, prefix, wasClosed, isClosed); err != nil {
			return err
		}
	}
	for _, child := range now.subfolders() {
		if err := s.compare(old.subfolder(child.name), child, prefix+child.name+"/", wasClosed, isClosed); err != nil {
			return err
		}
	}
	for _, child := range old.subfolders() {
		if now.subfolder(child.name) != nil {
			continue
		}
		if err := s.compare(child, nil, prefix+child.name+"/", wasClosed, isClosed); err != nil {
			return err
		}
	}
	return nil
}

// compareLeftOut notes that a folder whose content is unknown has come or gone, or that one has filled up.
func (s *survey) compareLeftOut(old, now *folder, prefix string) {
	change := Change{Path: snapshot.Path(strings.TrimSuffix(prefix, "/")), Before: old.whole(), After: now.whole()}
	_, wasFile := s.last.find(string(change.Path))
	_, isFile := s.Tree.find(string(change.Path))
	if prefix == "" || wasFile || isFile || change.Before == change.After {
		return
	}
	hasFilledUp := !change.Before.Exists() && change.After.LeftOut == TooMany && !s.Recheck
	if old == nil || now == nil || hasFilledUp {
		s.Files = append(s.Files, change)
	}
}

// deletedBy is the latest at which a folder's file can have gone: when the nearest folder that is left last changed.
func (s *survey) deletedBy(prefix string) time.Time {
	for _, parent := range slices.Backward(append([]string{"."}, snapshot.Parents(prefix)...)) {
		if found := stampAt(s.abs(parent)); found.sum != 0 {
			return found.time()
		}
	}
	return time.Time{}
}

func (s *survey) compareFolder(old, now *folder, prefix string, wasClosed, isClosed bool) {
	if old == nil || now == nil || old.closed != now.closed {
		s.WorthSaving = true
	}
	change := FolderChange{Path: snapshot.Path(strings.TrimSuffix(prefix, "/"))}
	if old != nil {
		change.Before = old.stamp.mode
	}
	if now != nil {
		change.After = now.stamp.mode
	}
	if prefix != "" && !wasClosed && !isClosed && change.After != change.Before {
		s.Folders = append(s.Folders, change)
	}
}

func (s *survey) compareFiles(old, now *folder, prefix string, wasClosed, isClosed bool) error {
	files := now.files()
	for i := range files {
		file := staleFile{path: prefix + files[i].name, entry: &files[i]}
		previous, known := old.file(files[i].name)
		file.before = previous.Version
		file.untouched = previous.stamp.sum == file.entry.stamp.sum
		file.unchanged = previous.stamp.stands(file.entry.stamp)
		if !known && wasClosed {
			lastIndex, err := s.lastIndex()
			if err != nil {
				return err
			}
			file.unchanged = !lastIndex.has(file.path)
		}
		if !known || s.status.covers(file.path) {
			if err := s.placeInGit(file.path, &file.entry.Version); err != nil {
				return err
			}
		}
		leftGit := file.before.InCommit != "" && file.entry.InCommit == ""
		isRetried := s.Retry && file.before.LeftOut != ""
		isExcluded := s.Recheck && s.Excludes(file.path)
		if !known || !file.unchanged || leftGit || isRetried || isExcluded {
			s.stale = append(s.stale, file)
		}
	}
	deleted := sync.OnceValue(func() time.Time { return s.deletedBy(prefix) })
	for _, previous := range old.files() {
		path := prefix + previous.name
		if _, stays := now.file(previous.name); stays || !previous.Exists() || (isClosed && !isGone(s.abs(path))) {
			continue
		}
		change := Change{Path: snapshot.Path(path), Before: previous.Version, Time: deleted()}
		change.After.Base, change.After.Staged = previous.Base, previous.Staged
		if s.status.covers(path) {
			if err := s.placeInGit(path, &change.After); err != nil {
				return err
			}
		}
		s.Files = append(s.Files, change)
	}
	return nil
}

func isGone(abs string) bool {
	_, err := os.Lstat(abs)
	return errors.Is(err, fs.ErrNotExist)
}

// placeInGit says how a version stands to HEAD and the index.
func (s *survey) placeInGit(path string, version *Version) error {
	index, err := s.index()
	row := index.at(path)
	version.Base, version.Staged = row.Base, ""
	if staged := row.Staging.Stages[0].ID; staged != row.Base {
		version.Staged = staged
	}
	version.Committed = version.ID != "" && (version.ID == row.Base || (version.InCommit == "" && s.status.isClean(path, row.Base)))
	if version.InCommit != "" {
		version.InCommit = ""
		if version.Committed && s.status.isClean(path, row.Base) {
			version.InCommit = s.Tree.Head.Commit
		}
	}
	return err
}
