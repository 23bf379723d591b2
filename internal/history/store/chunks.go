package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/restic/chunker"

	"coco/internal/git"
	"coco/internal/snapshot"
)

const (
	listSuffix = ".chunks"
	// Any irreducible polynomial does, but another would cut every file anew.
	polynomial = chunker.Pol(0x3DA3358B4DC173)
	// Chunks of about 256 KiB keep a changed page cheap, and a gigabyte at 4,000 files.
	averageBits                  = 18
	minChunkBytes, maxChunkBytes = 64 << 10, 1 << 20
)

type chunk struct {
	hash string
	size int64
}

func (s *Store) listPath(id string) string {
	if !git.IsID(id) {
		return ""
	}
	return s.whole.Path(id) + listSuffix
}

func (s *Store) chunksOf(id string) ([]chunk, error) {
	lines, err := os.ReadFile(s.listPath(id))
	var list []chunk
	for line := range strings.Lines(string(lines)) {
		hash, count, _ := strings.Cut(strings.TrimSpace(line), " ")
		size, _ := strconv.ParseInt(count, 10, 64) // a damaged list fails when the bytes are proved
		list = append(list, chunk{hash, size})
	}
	return list, err
}

// putChunks writes the list last, so that a kill leaves only chunks that nothing needs.
func (s *Store) putChunks(content snapshot.Content, distrust bool) error {
	cutter := chunker.New(content, polynomial, chunker.WithAverageBits(averageBits), chunker.WithBoundaries(minChunkBytes, maxChunkBytes))
	buffer := make([]byte, 0, maxChunkBytes)
	var list bytes.Buffer
	for {
		piece, err := cutter.Next(buffer)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		hash, err := s.putChunk(piece.Data, distrust)
		if err != nil {
			return err
		}
		fmt.Fprintln(&list, hash, len(piece.Data))
	}
	s.Added += int64(list.Len())
	_ = os.Remove(s.whole.Path(content.File.ID)) // a damaged whole copy must not stand before this
	return s.whole.PutAt(s.listPath(content.File.ID), &list)
}

func (s *Store) putChunk(data []byte, distrust bool) (hash string, err error) {
	sum := sha256.Sum256(data)
	hash = hex.EncodeToString(sum[:])
	isThere := s.chunks.Size(hash) == int64(len(data))
	if isThere && !distrust {
		return hash, nil
	}
	if !isThere {
		s.Added += int64(len(data))
	}
	return hash, s.chunks.PutAt(s.chunks.Path(hash), bytes.NewReader(data))
}

// chunkReader has one chunk in memory at a time.
type chunkReader struct {
	store   snapshot.Store
	left    []chunk
	current bytes.Reader
}

func (r *chunkReader) Read(buffer []byte) (int, error) {
	for r.current.Len() == 0 {
		if len(r.left) == 0 {
			return 0, io.EOF
		}
		data, err := os.ReadFile(r.store.Path(r.left[0].hash))
		if errors.Is(err, fs.ErrNotExist) {
			return 0, snapshot.ContentLost
		} else if err != nil {
			return 0, err
		}
		r.left = r.left[1:]
		r.current.Reset(data)
	}
	return r.current.Read(buffer)
}

func (*chunkReader) Close() error { return nil }
