package hold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Outcome is what a call did to the paths that were held. All paths are absolute.
type Outcome struct {
	Files   []survey.Change       `json:"files,omitempty"`
	Folders []survey.FolderChange `json:"folders,omitempty"`
	Moves   []survey.Move         `json:"moves,omitempty"`
	// Unlisted are folders that are still there, of which nobody can say what the call took.
	Unlisted []snapshot.Path `json:"unlisted,omitempty"`
}

// settler is one Settle under way.
type settler struct {
	Outcome
	ctx         context.Context
	dir         string
	isOver      bool
	blobs       *store.Store
	conventions git.Conventions
	// taken is when the hold was done, by the disk's clock.
	taken time.Time
	// unseen are the folders that a glance did not go through, and that show no change themselves.
	unseen []snapshot.Path
}

// Settle compares a hold with the disk, and stores the two sides of what has changed.
// It can be run again, as when the context ends first. Once the call isOver, it lets go of
// the links to what has survived, and the caller deletes the folder.
func Settle(ctx context.Context, dir string, blobs *store.Store, conventions git.Conventions, isOver bool) (Outcome, error) {
	s := &settler{ctx: ctx, dir: dir, isOver: isOver, blobs: blobs, conventions: git.Conventions{FileMode: true, Symlinks: true, SHA256: conventions.SHA256}}
	if list, err := os.Lstat(filepath.Join(dir, listFile)); err == nil {
		s.taken = list.ModTime()
	}
	err := eachEntry(dir, listFile, func(was entry) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return s.settle(was)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // the hook was killed before it held anything
	}
	_ = eachEntry(dir, unfinishedFile, s.settleUnfinished) // mostly there is none
	// What the call did to the part that a glance saw, it may have done to the rest.
	if slices.ContainsFunc(s.Files, func(change survey.Change) bool { return change.Glanced }) {
		s.Unlisted = append(s.Unlisted, s.unseen...)
	}
	survey.Sort(s.Files)
	return s.Outcome, err
}

func (s *settler) settle(was entry) error {
	path := string(was.Path)
	if slices.ContainsFunc(s.Moves, func(move survey.Move) bool { return text.PathWithin(string(move.From), path) }) {
		return nil
	}
	now, _ := os.Lstat(path) // nil if it is gone, or the way to it is
	switch {
	case now == nil && hasMoved(was):
		s.Moves = append(s.Moves, survey.Move{From: was.Path, To: was.To})
	case was.Mode.IsDir():
		s.settleFolder(was, now)
	case !s.isUnchanged(was, now):
		return s.settleFile(was, now)
	case was.IsLink && s.isOver:
		// Letting go changes the file's stamp, which the look after the call must see.
		_ = os.Remove(keptFile(s.dir, was.Number))
	}
	return nil
}

// settleUnfinished names a target of which the list may lack anything.
func (s *settler) settleUnfinished(was entry) error {
	now, _ := os.Lstat(string(was.Path)) // nil if it is gone
	isSettled := slices.ContainsFunc(s.Files, func(change survey.Change) bool { return change.Path == was.Path })
	isUntouched := !was.Mode.IsDir() && now != nil && was.hasContentOf(now)
	if !isSettled && !isUntouched && !hasMoved(was) && !slices.Contains(s.Unlisted, was.Path) {
		s.Unlisted = append(s.Unlisted, was.Path)
	}
	return nil
}

func hasMoved(was entry) bool {
	there, err := os.Lstat(string(was.To))
	if err != nil || was.Inode == 0 || disk.FactsOf(there).Inode != was.Inode {
		return false
	}
	return there.IsDir() || was.hasContentOf(there)
}

func (s *settler) settleFolder(was entry, now fs.FileInfo) {
	isThere := now != nil && now.IsDir()
	switch {
	case was.IsPartial, isThere && was.Glanced && was.LeftOut == NoTime:
		if isThere && was.hasContentOf(now) {
			s.unseen = append(s.unseen, was.Path)
		} else {
			s.Unlisted = append(s.Unlisted, was.Path)
		}
	case was.LeftOut != "" && !isThere:
		s.Files = append(s.Files, survey.Change{Path: was.Path, Before: survey.UnknownFolder(was.LeftOut, was.Inode)})
	case was.LeftOut == NoTime:
		s.Unlisted = append(s.Unlisted, was.Path)
	case was.LeftOut == survey.Rebuildable && isEmptyFolder(string(was.Path)): // a build or an install would have filled it again
		before, after := survey.UnknownFolder(was.LeftOut, was.Inode), survey.UnknownFolder(was.LeftOut, disk.FactsOf(now).Inode)
		s.Files = append(s.Files, survey.Change{Path: was.Path, Before: before, After: after})
	case was.LeftOut != "":
	case !isThere:
		s.Folders = append(s.Folders, survey.FolderChange{Path: was.Path, Before: was.Mode})
	case now.Mode().Perm() != was.Mode.Perm():
		s.Folders = append(s.Folders, survey.FolderChange{Path: was.Path, Before: was.Mode, After: now.Mode()})
	}
}

func isEmptyFolder(path string) bool {
	inside, err := os.ReadDir(path)
	return err == nil && len(inside) == 0
}

func (s *settler) isUnchanged(was entry, now fs.FileInfo) bool {
	switch {
	case now == nil:
		return false
	case was.Size < 0: // only its name is known
		return !disk.ChangeTime(now).After(s.taken)
	case !was.hasContentOf(now) || was.Mode != now.Mode() || was.Inode != disk.FactsOf(now).Inode:
		return false
	case was.IsLink || was.LeftOut != "":
		return true
	}
	// A write may have kept the size and put the time back, but not the time of change.
	kept, err := os.Lstat(keptFile(s.dir, was.Number))
	return err != nil || disk.ChangeTime(now).Before(disk.ChangeTime(kept))
}

func (s *settler) settleFile(was entry, now fs.FileInfo) error {
	var bytes int64
	if was.LeftOut == "" {
		bytes = was.Size
	}
	if now != nil {
		bytes += now.Size()
	}
	if !fitsIn(s.ctx, bytes, storedBytesPerSecond) {
		return context.DeadlineExceeded // nothing can stop the reading of one file
	}
	before, err := s.before(was)
	if err != nil {
		return err
	}
	after, err := s.after(string(was.Path), now)
	if err == nil && !before.Same(after) {
		s.Files = append(s.Files, survey.Change{Path: was.Path, Before: before, After: after, Glanced: was.Glanced})
	}
	return err
}

func (s *settler) before(was entry) (survey.Version, error) {
	kept := keptFile(s.dir, was.Number)
	reading := snapshot.InFolder(filepath.Dir(kept), s.conventions)
	version := survey.Version{File: reading.Describe("", was.Mode), Size: max(was.Size, 0), Inode: was.Inode, LeftOut: was.LeftOut}
	if was.LeftOut != "" {
		return version, nil
	}
	info, err := os.Lstat(kept)
	switch {
	case err != nil:
		version.LeftOut = snapshot.Unreadable
		return version, nil
	case was.IsLink && !was.hasContentOf(info):
		version.LeftOut = Rewritten
		return version, nil
	}
	keep := s.blobs.Keep
	if disk.FactsOf(info).Links == 1 {
		keep = func(content snapshot.Content) error { return s.blobs.Adopt(kept, content) }
	}
	name := filepath.Base(kept)
	err = reading.Read([]string{name}, keep)
	version.ID, version.LeftOut, version.Size = reading.Files[name].ID, reading.Odd[name], info.Size()
	return version, err
}

func (s *settler) after(path string, now fs.FileInfo) (survey.Version, error) {
	if now == nil || now.IsDir() {
		return survey.Version{}, nil
	}
	return survey.Read(snapshot.InFolder(filepath.Dir(path), s.conventions), filepath.Base(path), s.blobs.Keep)
}

// Gone lists the outermost held paths that are no longer there, which is quick however much is in them.
func Gone(dir string, limit int) (paths []string) {
	var passed []string // all below these has gone, or has moved
	_ = eachEntry(dir, listFile, func(was entry) error {
		path := string(was.Path)
		if len(paths) == limit {
			return fs.SkipAll
		}
		if slices.ContainsFunc(passed, func(above string) bool { return text.PathWithin(above, path) }) || was.LeftOut == survey.Rebuildable {
			return nil
		}
		if _, err := os.Lstat(path); err == nil {
			return nil
		}
		if passed = append(passed, path); !hasMoved(was) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
