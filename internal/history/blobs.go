package history

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const (
	blobsDir = "blobs"
	// History leaves a twentieth of a disk free, but needs no more than this.
	maxReserve = 1 << 30
)

// blobs is the store of files' bytes, within the history's bounds.
type blobs struct {
	snapshot.Store
	// limit is how much may be added, by the settings; 0 sets no limit.
	limit int64
	added int64

	measure sync.Once
	free    int64
}

// liftLimits is for a command that saves in order to overwrite, which only a full disk should stop.
func (b *blobs) liftLimits() {
	b.measure.Do(func() {})
	b.limit, b.free = 0, math.MaxInt64
}

func (b *blobs) fits(size int64) bool {
	b.measure.Do(func() { b.free = spareBytes(filepath.Dir(b.Dir)) })
	return b.added+size <= b.free && (b.limit == 0 || b.added+size <= b.limit)
}

// spareBytes is how much can be written to a folder before its disk is nearly full.
func spareBytes(dir string) int64 {
	free, total, err := diskSpace(dir)
	if err != nil {
		return 0
	}
	return free - min(total/20, maxReserve)
}

// keep is a snapshot.Keep.
func (b *blobs) keep(content snapshot.Content) error {
	// A power cut can leave a file that has its name and not its bytes.
	if b.Size(content.File.ID) == content.Size {
		return nil
	}
	if !b.fits(content.Size) {
		return survey.NoRoom
	}
	err := b.put(content)
	if errors.Is(err, syscall.ENOSPC) {
		return survey.NoRoom
	}
	return err
}

// put stores bytes whatever the limits, and whether or not they seem to be there.
func (b *blobs) put(content snapshot.Content) error {
	err := b.Put(content)
	if err == nil {
		b.added += content.Size
	}
	return err
}

// disk reads and rewrites the work tree.
func (h *History) disk() *snapshot.Reading {
	return snapshot.InFolder(h.ws.Root, h.state.Marks.Conventions)
}

// borrow copies from the repository those of some blobs that the history lacks.
func (h *History) borrow(ids []string, maxBytes int64) error {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" || h.blobs.Has(id) })
	if len(ids) == 0 || !h.hasObjects() {
		return nil
	}
	return survey.Copy(h.repo, ids, maxBytes, h.blobs.keep)
}

// hasObjects reports whether there is a repository to ask for committed files.
func (h *History) hasObjects() bool { return h.repo.Workspace().GitDir != "" }
