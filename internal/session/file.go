package session

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"
	"strings"
)

// A state file is a one-line header that points at the current body:
//
//	coco-session <version> <offset> <length> <crc32>
//
// A new body is written clear of the current one, and then the header. A kill
// or a full disk therefore leaves the old state or the new, as a rename would,
// at a tenth of a rename's cost. Versions 1 and 2 differ only in their sections,
// which decode upgrades.
const (
	magic         = "coco-session"
	formatVersion = 3
	headerSize    = 64
	// maxBody keeps the file, which can span three bodies, within 1 MiB.
	maxBody = 340 << 10
)

var (
	errCorrupt = errors.New("the state is damaged")
	errNewer   = errors.New("a newer coco wrote it; upgrade coco")
)

type extent struct{ offset, length int64 }

// readBody returns the current body, or none from a file that never had one.
func readBody(file *os.File) ([]byte, extent, error) {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, extent{}, err
	}
	if len(bytes.Trim(header, "\x00")) == 0 {
		return nil, extent{}, nil
	}
	current, sum, err := parseHeader(string(header))
	if err != nil {
		return nil, extent{}, err
	}
	body := make([]byte, current.length)
	if _, err := file.ReadAt(body, current.offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, extent{}, err
	}
	if crc32.ChecksumIEEE(body) != sum {
		return nil, extent{}, errCorrupt
	}
	return body, current, nil
}

func parseHeader(header string) (current extent, sum uint32, err error) {
	words := strings.Fields(header)
	if len(words) < 2 || words[0] != magic {
		return extent{}, 0, errCorrupt
	}
	var numbers [4]uint32
	for i, word := range words[1:min(len(words), 5)] {
		number, err := strconv.ParseUint(word, 10, 32)
		if err != nil {
			break
		}
		numbers[i] = uint32(number)
	}
	current = extent{int64(numbers[1]), int64(numbers[2])}
	switch {
	case numbers[0] > formatVersion:
		return extent{}, 0, errNewer
	case numbers[0] == 0 || current.offset < headerSize || current.length == 0 || current.length > maxBody:
		return extent{}, 0, errCorrupt
	}
	return current, numbers[3], nil
}

func writeBody(file *os.File, body []byte, current extent) error {
	offset := int64(headerSize)
	if current.length > 0 && offset+int64(len(body)) > current.offset {
		offset = current.offset + current.length
	}
	if _, err := file.WriteAt(body, offset); err != nil {
		return err
	}
	header := fmt.Sprintf("%s %d %d %d %d", magic, formatVersion, offset, len(body), crc32.ChecksumIEEE(body))
	_, err := file.WriteAt([]byte(header+strings.Repeat(" ", headerSize-1-len(header))+"\n"), 0)
	return err
}
