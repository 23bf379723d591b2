package history

import (
	"errors"
	"io"
	"io/fs"
	"os"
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

// blobs holds files' bytes as they are, each under its id.
type blobs struct {
	dir string
	// limit is how much may be added, by the settings; 0 sets no limit.
	limit int64
	added int64

	measure sync.Once
	free    int64
}

func (b *blobs) path(id string) string { return filepath.Join(b.dir, blobsDir, id) }

func (b *blobs) holds(id string) bool {
	info, err := os.Lstat(b.path(id))
	return err == nil && info.Mode().IsRegular()
}

func (b *blobs) fits(size int64) bool {
	b.measure.Do(func() { b.free = spareBytes(b.dir) })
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
	if info, err := os.Lstat(b.path(content.File.ID)); err == nil && info.Size() == content.Size {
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

// put stores bytes whether or not they seem to be there.
func (b *blobs) put(content snapshot.Content) error {
	folder := filepath.Join(b.dir, blobsDir)
	draft, err := os.CreateTemp(folder, draftPrefix)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(folder, 0o700) // the next line reports a failure
		draft, err = os.CreateTemp(folder, draftPrefix)
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content.Reader)
	if closeErr := draft.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(draft.Name(), b.path(content.File.ID))
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return err
	}
	b.added += content.Size
	return nil
}

const draftPrefix = "draft-"

// source is a snapshot.Source.
func (b *blobs) source(ids []string, visit func(int, io.Reader) error) error {
	return snapshot.FromFiles(b.path)(ids, visit)
}

// read returns a blob's bytes, having proved them.
func (h *History) read(id string) ([]byte, error) {
	data, err := os.ReadFile(h.blobs.path(id))
	if err != nil || h.disk().BlobID(data) != id {
		return nil, DamageError{h.blobs.path(id)}
	}
	return data, nil
}

// disk reads and rewrites the work tree.
func (h *History) disk() *snapshot.Reading {
	return snapshot.InFolder(h.ws.Root, h.state.Marks.Conventions)
}

// borrow copies from the repository those of some blobs that the history lacks.
func (h *History) borrow(ids []string, maxBytes int64) error {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" || h.blobs.holds(id) })
	if len(ids) == 0 || !h.hasObjects() {
		return nil
	}
	return survey.Copy(h.repo, ids, maxBytes, h.blobs.keep)
}

// hasObjects reports whether there is a repository to ask for committed files.
func (h *History) hasObjects() bool { return h.repo.Workspace().GitDir != "" }
