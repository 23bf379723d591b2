package snapshot

import (
	"encoding/hex"
	"errors"
	"hash"
	"io"
)

// BlobID returns the id that git gives to these bytes in this repository.
func (r *Reading) BlobID(content []byte) string {
	sum := r.Conventions.BlobHash(int64(len(content)))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// hashingReader reads a file of a known size, and fails if it has another size
// or, where one is wanted, another id.
type hashingReader struct {
	from   io.Reader
	left   int64
	sum    hash.Hash
	wanted string
}

func (r *Reading) hashing(from io.Reader, size int64, wanted string) *hashingReader {
	return &hashingReader{from: from, left: size, sum: r.Conventions.BlobHash(size), wanted: wanted}
}

func (h *hashingReader) id() string { return hex.EncodeToString(h.sum.Sum(nil)) }

func (h *hashingReader) Read(buffer []byte) (int, error) {
	if h.left == 0 {
		return 0, io.EOF
	}
	read, err := h.from.Read(buffer[:min(int64(len(buffer)), h.left)])
	h.sum.Write(buffer[:read])
	h.left -= int64(read)
	switch {
	case h.left == 0 && h.wanted != "" && h.id() != h.wanted:
		return 0, Changing // the last bytes are held back, so that no caller can miss this
	case h.left == 0 || err == nil:
		return read, nil
	case errors.Is(err, io.EOF):
		return 0, Changing
	default:
		return 0, Unreadable
	}
}
