package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Scale weighs blobs one after another, and counts what several share only for the first.
type Scale struct {
	store   *Store
	counted map[string]bool
}

// Scale returns one on which nothing has been weighed.
func (s *Store) Scale() Scale { return Scale{s, map[string]bool{}} }

// Weigh returns the room that a blob takes beyond those before it.
func (w Scale) Weigh(id string) (bytes int64) {
	if w.counted[id] {
		return 0
	}
	w.counted[id] = true
	list, _ := w.store.chunksOf(id) // a small file has none
	for _, one := range list {
		if !w.counted[one.hash] {
			w.counted[one.hash] = true
			bytes += one.size
		}
	}
	return bytes + max(w.store.whole.Size(id), 0)
}

// Sweep deletes all but some blobs, and returns the size of those. Nobody may be adding to the store.
func (s *Store) Sweep(needed map[string]bool) (bytes int64, err error) {
	scale := s.Scale()
	for id := range needed {
		bytes += scale.Weigh(id)
	}
	for _, dir := range [...]string{s.whole.Dir, s.chunks.Dir} {
		entries, _ := os.ReadDir(dir) // neither need exist
		for _, entry := range entries {
			if !scale.counted[strings.TrimSuffix(entry.Name(), listSuffix)] {
				err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
			}
		}
	}
	return bytes, err
}
