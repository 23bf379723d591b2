// Package store keeps files' bytes under their git blob ids, within a limit.
//
//	blobs/ID          a small file's bytes
//	blobs/ID.chunks   for a large one, a line for each chunk: its hash and size
//	chunks/HASH       a chunk's bytes
//
// Chunks end where the content says so, and so a small change to a large file adds only a chunk or two.
package store

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/snapshot"
)

// MaxWholeBytes is the size past which a file is kept in chunks.
const MaxWholeBytes = 1 << 20

// NoRoom is why a file was not kept.
const NoRoom snapshot.LeftOut = "found no room on the disk or under history.max_size"

// Store is one history's. Whoever adds to it holds the history's lock, or its writers' lock.
type Store struct {
	dir    string
	whole  snapshot.Store
	chunks snapshot.Store
	// Added counts the bytes that have been stored since it was last reset.
	Added int64

	limit int64
	free  func() int64
}

// Open opens the store in a history's folder, and makes nothing.
func Open(dir string) *Store {
	return &Store{
		dir: dir, whole: snapshot.Store{Dir: filepath.Join(dir, "blobs")}, chunks: snapshot.Store{Dir: filepath.Join(dir, "chunks")},
		limit: math.MaxInt64, free: sync.OnceValue(func() int64 { return disk.Spare(dir) }),
	}
}

// Limit sets how much Keep may add.
func (s *Store) Limit(bytes int64) { s.limit = bytes }

// LiftLimits is for a command that saves in order to overwrite, which only a full disk should stop.
func (s *Store) LiftLimits() {
	s.limit, s.free = math.MaxInt64, func() int64 { return math.MaxInt64 }
}

// Room is how much more Keep takes.
func (s *Store) Room() int64 { return min(s.limit, s.free()) - s.Added }

// Keep stores bytes that are not there yet, if there is room. It is a snapshot.Keep.
func (s *Store) Keep(content snapshot.Content) error {
	// A power cut can leave a file that has its name and not its bytes.
	if s.Size(content.File.ID) == content.Size {
		return nil
	}
	if content.Size > s.Room() {
		return NoRoom
	}
	err := s.put(content, false)
	if errors.Is(err, syscall.ENOSPC) {
		return NoRoom
	}
	return err
}

// Put stores bytes whatever the limits, and whether or not they seem to be there.
func (s *Store) Put(content snapshot.Content) error { return s.put(content, true) }

func (s *Store) put(content snapshot.Content, distrust bool) error {
	if content.Size > MaxWholeBytes {
		return s.putChunks(content, distrust)
	}
	err := s.whole.Put(content)
	if err == nil {
		s.Added += content.Size
	}
	return err
}

// PutBytes stores some bytes, and returns their id.
func (s *Store) PutBytes(conventions git.Conventions, data []byte) (id string, err error) {
	sum := conventions.BlobHash(int64(len(data)))
	sum.Write(data)
	id = hex.EncodeToString(sum.Sum(nil))
	if s.Proves(id) {
		return id, nil
	}
	return id, s.Put(snapshot.Content{Reader: bytes.NewReader(data), File: snapshot.File{Entry: git.Entry{ID: id}}, Size: int64(len(data))})
}

// Adopt is Keep for a file that has no other name, which takes no more room than it does already.
// A large one is cut into chunks all the same where there is room, as a program may still write to it.
func (s *Store) Adopt(file string, content snapshot.Content) error {
	isBetterCopied := content.Size > MaxWholeBytes && content.Size <= s.Room()
	isOverLimit := s.Room() <= 0 || content.Size > s.limit-s.Added
	if isBetterCopied || isOverLimit || os.MkdirAll(s.whole.Dir, 0o700) != nil || os.Link(file, s.whole.Path(content.File.ID)) != nil {
		return s.Keep(content)
	}
	s.Added += content.Size
	return os.Chmod(file, 0o600)
}

// Size is -1 for bytes that are not there.
func (s *Store) Size(id string) int64 {
	if size := s.whole.Size(id); size >= 0 {
		return size
	}
	list, err := s.chunksOf(id)
	if err != nil {
		return -1
	}
	var size int64
	for _, one := range list {
		size += one.size
	}
	return size
}

// Has goes by the name alone.
func (s *Store) Has(id string) bool { return s.Size(id) >= 0 }

// Path is where some bytes are kept, for messages.
func (s *Store) Path(id string) string { return s.whole.Path(id) }

// Reader returns the bytes, which it does not prove.
func (s *Store) Reader(id string) (io.ReadCloser, error) {
	if list, err := s.chunksOf(id); err == nil {
		return &chunkReader{store: s.chunks, left: list}, nil
	}
	return os.Open(s.whole.Path(id))
}

// Read returns the bytes, if they are the id's.
func (s *Store) Read(id string) (data []byte, ok bool) {
	var buffer bytes.Buffer
	ok = s.copyProved(id, &buffer)
	return buffer.Bytes(), ok
}

// Proves reads the bytes, and reports whether they are the id's.
func (s *Store) Proves(id string) bool { return s.copyProved(id, io.Discard) }

func (s *Store) copyProved(id string, to io.Writer) bool {
	reader, err := s.Reader(id)
	if err != nil {
		return false
	}
	defer func() { _ = reader.Close() }()
	sum := git.ConventionsOf(id).BlobHash(s.Size(id))
	_, err = io.Copy(io.MultiWriter(sum, to), reader)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == id
}

// Serve is a snapshot.Source.
func (s *Store) Serve(ids []string, visit func(int, io.Reader) error) error {
	for i, id := range ids {
		reader, err := s.Reader(id)
		if err != nil {
			continue
		}
		err = visit(i, reader)
		_ = reader.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// Remove drops some bytes. Their chunks go at the next Sweep.
func (s *Store) Remove(id string) {
	_ = os.Remove(s.whole.Path(id))
	_ = os.Remove(s.listPath(id))
}
