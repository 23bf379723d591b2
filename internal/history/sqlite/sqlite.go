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

// IsDatabase reads the start of a file.
func IsDatabase(file io.Reader) bool {
	const magic = "SQLite format 3\x00"
	start := make([]byte, len(magic))
	_, err := io.ReadFull(file, start)
	return err == nil && string(start) == magic
}

// Content stands for what a database holds, wherever each page is. It stays the same when the
// log is written into the file, as happens when the last program closes it. log may be nil.
func Content(file, log io.Reader) (string, error) {
	header := make([]byte, 100)
	if _, err := io.ReadFull(file, header); err != nil {
		return "", err
	}
	pageSize := int(binary.BigEndian.Uint16(header[16:]))
	if pageSize == 1 {
		pageSize = 1 << 16
	}
	if pageSize < 512 {
		return "", errors.New("it is no database")
	}
	var pages []pageSum
	page := make([]byte, pageSize)
	for rest := io.MultiReader(bytes.NewReader(header), file); readWhole(rest, page); {
		pages = append(pages, sumOf(page, len(pages)+1))
	}
	if log != nil {
		pages = withLog(pages, log, pageSize)
	}
	all := sha256.New()
	for _, sum := range pages {
		all.Write(sum[:])
	}
	return string(all.Sum(nil)), nil
}

type pageSum [sha256.Size]byte

func sumOf(page []byte, number int) pageSum {
	if number == 1 {
		page = page[100:] // the header has counters, which are no content
	}
	return sha256.Sum256(page)
}

// withLog lays the committed frames of a log over a file's pages.
func withLog(pages []pageSum, log io.Reader, pageSize int) []pageSum {
	const frameHeader = 24
	header, frame := make([]byte, 32), make([]byte, frameHeader+pageSize)
	if !readWhole(log, header) {
		return pages
	}
	written := map[int]pageSum{}
	// A frame with other salts is left over from before the log was last reset.
	for readWhole(log, frame) && bytes.Equal(frame[8:16], header[16:24]) {
		number := int(binary.BigEndian.Uint32(frame))
		written[number] = sumOf(frame[frameHeader:], number)
		count := int(binary.BigEndian.Uint32(frame[4:])) // only a commit gives it
		if count == 0 || count > len(pages)+len(written)+1 {
			continue
		}
		pages = append(pages, make([]pageSum, max(count-len(pages), 0))...)[:count]
		for number, sum := range written {
			if number >= 1 && number <= count {
				pages[number-1] = sum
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
