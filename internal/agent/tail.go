package agent

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

// Cursor is how far a transcript has been read.
type Cursor struct {
	Offset int64  `json:"offset,omitempty"`
	Check  uint32 `json:"check,omitempty"` // of the bytes before Offset, to notice a replaced file
}

// tail is what a transcript has gained since a cursor.
type tail struct {
	rows     []Row // oldest first
	cursor   Cursor
	replaced bool // the file is no longer the one that the cursor was in
	isPast   bool // the rows are from before coco saw the file, and only the latest reading is news
	hasGap   bool // older rows were left unread
}

const (
	// searchBudget bounds the look for the latest reading. It spans the longest line.
	searchBudget = maxLine + 8<<20
	// catchUpBudget bounds the look behind that reading for a compaction.
	catchUpBudget = 4 << 20
	// lookBackBudget bounds the look for the row of one call.
	lookBackBudget = 1 << 20
	checkedBytes   = 2 << 10
)

// readTail reads a transcript backwards from its end to the cursor, within a
// bound, so the time does not grow with the file. A missing file has no rows.
func readTail(adapter Adapter, path string, cursor Cursor, isFirstLook bool) (tail, error) {
	file, size, err := openTranscript(path)
	if errors.Is(err, os.ErrNotExist) {
		return tail{cursor: cursor}, nil
	} else if err != nil {
		return tail{cursor: cursor}, err
	}
	defer file.Close()
	gained := tail{isPast: isFirstLook}
	if cursor.Offset > size || cursor != cursorAt(file, cursor.Offset) {
		cursor, gained.replaced, gained.isPast = Cursor{}, true, true
	} else if cursor.Offset == size {
		return tail{cursor: cursor}, nil
	}
	end, floor := size, size-searchBudget
	found := false
	err = eachLineBackward(file, cursor.Offset, size, adapter.Skips, func(line string, start int64) bool {
		if start+int64(len(line)) == size && !rawjson.IsWhole(line) {
			end = start // still being written
			return true
		}
		var row Row
		if !adapter.Skips(line[:min(len(line), LineHead)]) {
			row = readRow(adapter, line)
		}
		if row.saysSomething() {
			gained.rows = append(gained.rows, row)
		}
		if !found && !row.SubAgent && (row.Usage.Tokens > 0 || row.Kind == Compacted) {
			found, floor = true, start-catchUpBudget
		}
		gained.hasGap = start <= floor || (found && gained.isPast)
		return !gained.hasGap
	})
	slices.Reverse(gained.rows)
	gained.cursor = cursorAt(file, end)
	return gained, err
}

// SearchBackward offers a file's latest lines, last first, until one is taken.
// A file that cannot be read has none.
func SearchBackward(path string, take func(line string) bool) {
	file, size, err := openTranscript(path)
	if err != nil {
		return
	}
	defer file.Close()
	_ = eachLineBackward(file, 0, size, nil, func(line string, start int64) bool {
		return !take(line) && size-start < lookBackBudget
	})
}

func openTranscript(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would hang
		return nil, 0, fmt.Errorf("the transcript %s is not a regular file", path)
	}
	file, err := userfile.Open(path)
	return file, info.Size(), err
}

func cursorAt(file *os.File, offset int64) Cursor {
	if offset <= 0 {
		return Cursor{}
	}
	before := make([]byte, min(offset, checkedBytes))
	read, _ := file.ReadAt(before, offset-int64(len(before)))
	return Cursor{Offset: offset, Check: crc32.ChecksumIEEE(before[:read])}
}

// FindPart returns the latest fitting part of a call near a transcript's end.
func FindPart(adapter Adapter, path, id string, fits func(Part) bool) (part Part, found bool) {
	SearchBackward(path, func(line string) bool {
		if !strings.Contains(line, id) {
			return false
		}
		parts := readRow(adapter, line).Parts
		at := slices.IndexFunc(parts, func(part Part) bool { return part.ID == id && fits(part) })
		if at >= 0 {
			part, found = parts[at], true
		}
		return found
	})
	return part, found
}
