package snapshot

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"coco/internal/git"
)

// DraftPrefix begins the name of a file that is on its way into a Store.
const DraftPrefix = "draft-"

// Store is a private folder of files' bytes, each under its id. The zero Store holds nothing.
type Store struct {
	Dir string
	// Durable has Put wait for the disk, so that the bytes survive a power cut.
	Durable bool
}

// Path is where some bytes are kept, or "" for what is no id.
func (s Store) Path(id string) string {
	if s.Dir == "" || !git.IsID(id) {
		return ""
	}
	return filepath.Join(s.Dir, id)
}

// Size is -1 for bytes that are not there.
func (s Store) Size(id string) int64 {
	info, err := os.Lstat(s.Path(id))
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

// Has goes by the name alone.
func (s Store) Has(id string) bool { return s.Size(id) >= 0 }

// Proves reads the bytes, and reports whether they are the id's.
func (s Store) Proves(id string) bool {
	return InFolder(s.Dir, git.ConventionsOf(id)).holds(s.Path(id), id)
}

// Put is a Keep that stores bytes whether or not they seem to be there.
func (s Store) Put(content Content) error { return s.PutAt(s.Path(content.File.ID), content.Reader) }

// PutAt writes a file in the store's folder, whole or not at all.
func (s Store) PutAt(path string, content io.Reader) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(s.Dir, DraftPrefix)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err == nil && s.Durable {
		err = draft.Sync()
	}
	if err = cmp.Or(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// Serve is a Source.
func (s Store) Serve(ids []string, visit func(int, io.Reader) error) error {
	for i, id := range ids {
		file, err := os.Open(s.Path(id))
		if err != nil {
			continue
		}
		err = visit(i, file)
		_ = file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
