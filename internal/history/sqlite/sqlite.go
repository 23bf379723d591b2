// Package sqlite knows enough of SQLite's files to put a database back whole.
//
// In WAL mode a database is its file together with its log, and neither is sound
// beside the other of another moment. The index beside them holds nothing, and is
// made anew by the first program that opens the database.
package sqlite

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// The endings of the files beside a database.
const (
	Log     = "-wal"
	Journal = "-journal"
	Index   = "-shm"
)

// Main is the database that a file would belong to, by its name.
func Main(path string) string {
	for _, ending := range [...]string{Log, Journal, Index} {
		if main, found := strings.CutSuffix(path, ending); found {
			return main
		}
	}
	return path
}

// Parts are the files that hold a database's content.
func Parts(main string) []string { return []string{main, main + Log, main + Journal} }

// Content stands for what a database holds, wherever each page is. It stays the same when the
// log is written into the file, as happens when the last program closes it. log may be nil.
func Content(file, log io.Reader) (string, error) {
	sums, err := readPages(file, log, func(page []byte, number int) [sha256.Size]byte {
		if number == 1 {
			page = page[headerBytes:] // the header has counters, which are no content
		}
		return sha256.Sum256(page)
	})
	all := sha256.New()
	for _, sum := range sums {
		all.Write(sum[:])
	}
	return string(all.Sum(nil)), err
}

const headerBytes = 100

// readPages returns what digest makes of each page, as the committed frames of the log leave them.
func readPages[T any](file, log io.Reader, digest func(page []byte, number int) T) (pages []T, err error) {
	header := make([]byte, headerBytes)
	if !readWhole(file, header) || !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		return nil, errNoDatabase
	}
	pageSize := int(binary.BigEndian.Uint16(header[16:]))
	if pageSize == 1 {
		pageSize = 1 << 16
	}
	if pageSize < 512 {
		return nil, errNoDatabase
	}
	page := make([]byte, pageSize)
	for rest := io.MultiReader(bytes.NewReader(header), file); readWhole(rest, page); {
		pages = append(pages, digest(page, len(pages)+1))
	}
	if log == nil {
		return pages, nil
	}
	return withLog(pages, log, pageSize, digest), nil
}

var errNoDatabase = errors.New("it is no SQLite database")

func withLog[T any](pages []T, log io.Reader, pageSize int, digest func([]byte, int) T) []T {
	const frameHeader = 24
	header, frame := make([]byte, 32), make([]byte, frameHeader+pageSize)
	if !readWhole(log, header) {
		return pages
	}
	written := map[int]T{}
	// A frame with other salts is left over from before the log was last reset.
	for readWhole(log, frame) && bytes.Equal(frame[8:16], header[16:24]) {
		number := int(binary.BigEndian.Uint32(frame))
		written[number] = digest(frame[frameHeader:], number)
		count := int(binary.BigEndian.Uint32(frame[4:])) // only a commit gives it
		if count == 0 || count > 2*(len(pages)+len(written)) {
			continue
		}
		pages = append(pages, make([]T, max(count-len(pages), 0))...)[:count]
		for number, page := range written {
			if number >= 1 && number <= count {
				pages[number-1] = page
			}
		}
		clear(written)
	}
	return pages
}

func readWhole(from io.Reader, buffer []byte) bool {
	_, err := io.ReadFull(from, buffer)
	return err == nil
}
