package hold

import (
	"bufio"
	"bytes"
	"container/heap"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/disk"
	"coco/internal/history/kind"
	"coco/internal/history/store"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

const (
	// The first small files are copied even where links would do, since a link shows in the file's own times.
	copiedFirst = 200
	// A folder that can be rebuilt is held all the same if it is this small, as someone may have put work in it.
	maxRebuildableFiles, maxRebuildableBytes = 200, 2 << 20
	// What glances may take in all.
	maxGlancedFiles, maxGlancedBytes = 300, 32 << 20
	// Past that, they list so many paths with their stamps, so that a loss can at least be told.
	maxGlancedNames = 5000
	// A larger file waits for the small ones, and is copied only if a slow disk would be done in time.
	largeBytes           = 8 << 20
	copiedBytesPerSecond = 150 << 20
	// Storing also hashes, and cuts into chunks.
	storedBytesPerSecond = 60 << 20
)

// Options bound a hold.
type Options struct {
	// Skips reports whether a path is someone else's to hold, or nobody's.
	Skips func(path string) bool
	// Excludes reports whether the settings forbid holding a path, and Includes whether they ask for a folder.
	Excludes func(path string, isFolder bool) bool
	Includes func(folder string) bool
	// Room is how many bytes may be copied.
	Room         int64
	MaxFileBytes int64
}

// taker is one Take under way.
type taker struct {
	Options
	ctx     context.Context
	dir     string
	list    *json.Encoder
	written []string // the targets that a link would not do for
	waiting queue
	seen    map[string]bool // folders and targets

	kept, copied int
	glancedNames int
	glancedFiles int
	glancedBytes int64
	cannotClone  bool
}

// Take holds the targets in a new folder, the most precious first, until the context
// ends. It reports whether any of them exists, and makes no folder if none does.
func Take(ctx context.Context, dir string, targets []Target, options Options) (isHeld bool, err error) {
	t := &taker{Options: options, ctx: ctx, dir: dir, seen: map[string]bool{}}
	// The strictest manner comes first, and stands for a path that is named twice.
	slices.SortStableFunc(targets, func(a, b Target) int { return int(b.Manner - a.Manner) })
	for _, target := range targets {
		t.want(target)
	}
	if len(t.waiting) == 0 {
		return false, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return false, err
	}
	if err := t.noteUnfinished(); err != nil {
		return false, err
	}
	file, err := os.OpenFile(filepath.Join(dir, listFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return true, err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	t.list = json.NewEncoder(buffered)
	for len(t.waiting) > 0 {
		t.take(heap.Pop(&t.waiting).(item))
	}
	if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
		return true, err
	}
	return true, os.Remove(filepath.Join(dir, unfinishedFile))
}

func (t *taker) noteUnfinished() error {
	const maxNoted = 100
	var lines bytes.Buffer
	for _, next := range t.waiting[:min(len(t.waiting), maxNoted)] {
		if next.Manner != Glanced {
			found := entryOf(next.Path, next.info)
			found.To = snapshot.Path(next.To)
			_ = json.NewEncoder(&lines).Encode(found) // a buffer takes all
		}
	}
	return os.WriteFile(filepath.Join(t.dir, unfinishedFile), lines.Bytes(), 0o600)
}

func (t *taker) want(target Target) {
	if t.seen[target.Path] || isSystems(target.Path) || t.Skips(target.Path) {
		return
	}
	info, err := os.Lstat(target.Path)
	if err != nil {
		return
	}
	t.seen[target.Path] = true
	if target.Manner == Copied {
		t.written = append(t.written, target.Path)
	}
	heap.Push(&t.waiting, item{Target: target, info: info, worth: kind.WorthOf(target.Path, kind.Ordinary), isTarget: true})
}

// isSystems recognises the folders in which the system shows its own workings.
func isSystems(path string) bool {
	isDevice := text.PathWithin("/dev", path) && !text.PathWithin("/dev/shm", path)
	return isDevice || path == "/run" || text.PathWithin("/proc", path) || text.PathWithin("/sys", path)
}

func (t *taker) take(next item) {
	found := entryOf(next.Path, next.info)
	found.Glanced = next.Manner == Glanced
	if next.isTarget {
		found.To = snapshot.Path(next.To)
	}
	var inside []fs.DirEntry
	switch {
	case t.Excludes(next.Path, next.info.IsDir()):
		found.LeftOut = survey.Excluded
	case t.isSpent(next.Manner):
		found.LeftOut = NoTime
	case next.info.IsDir():
		inside, found.LeftOut = t.open(next.Path)
	case found.Glanced && t.glancedFiles >= maxGlancedFiles:
		found.LeftOut = PastGlance
	case next.info.Mode()&fs.ModeSymlink != 0:
		found.LeftOut = t.keepSymlink(next, &found)
	case disk.IsSpecial(next.info.Mode()):
		found.LeftOut = snapshot.Special
	default:
		found.LeftOut = t.keepFile(next, &found)
	}
	if found.Glanced {
		t.glancedNames++
		if !next.info.IsDir() {
			t.glancedFiles++
		}
	}
	_ = t.list.Encode(found) // Flush reports it
	t.takeInside(next, inside)
}

// isSpent reports whether no more can even be listed.
func (t *taker) isSpent(manner Manner) bool {
	return t.ctx.Err() != nil || (manner == Glanced && t.glancedNames >= maxGlancedNames)
}

func (t *taker) open(folder string) ([]fs.DirEntry, snapshot.LeftOut) {
	isIncluded := t.Includes(folder)
	if !isIncluded && kind.IsRebuildable(folder, true) && !isSmall(folder) {
		return nil, survey.Rebuildable
	}
	inside, err := os.ReadDir(folder)
	if err != nil {
		return nil, snapshot.Unreadable
	}
	if !isIncluded && kind.IsMarkedRebuildable(inside) && !isSmall(folder) {
		return nil, survey.Rebuildable
	}
	return inside, ""
}

func isSmall(folder string) bool {
	var files, bytes int64
	_ = filepath.WalkDir(folder, func(_ string, one fs.DirEntry, err error) error {
		if files++; err != nil || files > maxRebuildableFiles {
			return fs.SkipAll
		}
		if info, err := one.Info(); err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return files <= maxRebuildableFiles && bytes <= maxRebuildableBytes
}

// takeInside holds a folder's small files at once. The rest wait their turn.
func (t *taker) takeInside(folder item, inside []fs.DirEntry) {
	for i, one := range inside {
		path := filepath.Join(folder.Path, one.Name())
		if t.seen[path] || isSystems(path) || t.Skips(path) {
			continue
		}
		if t.isSpent(folder.Manner) {
			t.giveUpOn(folder, inside[i:])
			return
		}
		info, err := one.Info()
		if err != nil {
			continue // it has gone meanwhile
		}
		next := item{Target: folder.Target, info: info, depth: folder.depth + 1, worth: kind.WorthOf(path, folder.worth)}
		next.Path = path
		switch {
		case info.IsDir():
			t.seen[path] = true
			heap.Push(&t.waiting, next)
		case info.Size() > largeBytes:
			next.worth = max(next.worth, kind.Bulk)
			heap.Push(&t.waiting, next)
		default:
			t.take(next)
		}
	}
}

// giveUpOn lists what there is no time to look at, so that its loss can be told.
func (t *taker) giveUpOn(folder item, rest []fs.DirEntry) {
	if folder.Manner == Glanced {
		partial := entryOf(folder.Path, folder.info)
		partial.IsPartial = true
		_ = t.list.Encode(partial)
		return
	}
	for _, one := range rest {
		if path := filepath.Join(folder.Path, one.Name()); !t.seen[path] && !t.Skips(path) {
			_ = t.list.Encode(entry{Path: snapshot.Path(path), Mode: one.Type(), Size: -1, LeftOut: NoTime})
		}
	}
}

func (t *taker) keepSymlink(link item, found *entry) snapshot.LeftOut {
	target, err := os.Readlink(link.Path)
	if err != nil {
		return snapshot.Unreadable
	}
	if resolved, err := filepath.EvalSymlinks(link.Path); err == nil && link.FollowsLinks {
		t.want(Target{Path: resolved, Manner: link.Manner, FollowsLinks: true})
	}
	return reasonFor(os.WriteFile(t.placeFor(found), []byte(filepath.ToSlash(target)), 0o600))
}

func (t *taker) keepFile(file item, found *entry) snapshot.LeftOut {
	size := file.info.Size()
	if size > t.MaxFileBytes {
		return survey.TooLarge
	}
	kept := t.placeFor(found)
	if !t.cannotClone {
		if disk.Clone(file.Path, kept) == nil {
			return ""
		}
		t.cannotClone = true
	}
	isCheap := t.copied < copiedFirst && size <= min(store.MaxWholeBytes, t.Room)
	if !isCheap && t.mayLink(file) && os.Link(file.Path, kept) == nil {
		found.IsLink = true
		return ""
	}
	if reason := t.whyNotCopy(file); reason != "" {
		return reason
	}
	t.copied++
	t.Room -= size
	return reasonFor(disk.Copy(file.Path, kept))
}

// placeFor numbers an entry, and returns where its content goes.
func (t *taker) placeFor(found *entry) string {
	t.kept++
	found.Number = t.kept
	kept := keptFile(t.dir, t.kept)
	if t.kept%shelfFiles == 0 {
		_ = os.Mkdir(filepath.Dir(kept), 0o700) // keeping the file reports a failure
	}
	return kept
}

func (t *taker) mayLink(file item) bool {
	return file.Manner == Linked && !slices.ContainsFunc(t.written, func(target string) bool { return text.PathWithin(target, file.Path) })
}

func (t *taker) whyNotCopy(file item) snapshot.LeftOut {
	size := file.info.Size()
	if size > t.Room {
		return store.NoRoom
	}
	if size > largeBytes && !fitsIn(t.ctx, size, copiedBytesPerSecond) {
		return NoTime
	}
	if file.Manner != Glanced {
		return ""
	}
	if t.glancedBytes+size > maxGlancedBytes {
		return PastGlance
	}
	t.glancedBytes += size
	return ""
}

func fitsIn(ctx context.Context, bytes int64, bytesPerSecond float64) bool {
	deadline, isBounded := ctx.Deadline()
	return !isBounded || float64(bytes)/bytesPerSecond < time.Until(deadline).Seconds()
}

func reasonFor(err error) snapshot.LeftOut {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
		return snapshot.Unreadable
	default:
		return store.NoRoom
	}
}
