package agent

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

// Row is what one transcript line says of the context. The zero Row says nothing.
type Row struct {
	Usage
	Compaction bool // the context was compacted here
	SubAgent   bool
	SessionID  string
	Time       time.Time
}

// Cursor is how far a transcript has been read.
type Cursor struct {
	Offset int64  `json:"offset,omitempty"`
	Check  uint32 `json:"check,omitempty"` // of the bytes before Offset, to notice a replaced file
}

// Tail is what a transcript has gained since a cursor.
type Tail struct {
	Rows     []Row // the main session's, oldest first
	Cursor   Cursor
	Replaced bool // the file is no longer the one that the cursor was in

	forgetful bool   // the client ends some calls without a hook
	missed    []Call // those that may be such, oldest first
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

// ReadTail reads a transcript backwards from its end to the cursor, within a
// bound, so the time does not grow with the file. A missing file has no rows.
func ReadTail(adapter Adapter, path string, cursor Cursor) (Tail, error) {
	file, size, err := openTranscript(path)
	if errors.Is(err, os.ErrNotExist) {
		return Tail{Cursor: cursor}, nil
	} else if err != nil {
		return Tail{Cursor: cursor}, err
	}
	defer file.Close()
	var tail Tail
	isForgetful := adapter.Forgets()
	tail.forgetful = isForgetful
	if cursor.Offset > size || cursor != cursorAt(file, cursor.Offset) {
		cursor, tail.Replaced = Cursor{}, true
	}
	end, floor := size, max(cursor.Offset, size-searchBudget)
	found := false
	err = eachLineBackward(file, cursor.Offset, size, adapter.SaysNothing, func(line string, start int64) bool {
		if start+int64(len(line)) == size && !rawjson.IsWhole(line) {
			end = start // still being written
			return true
		}
		if isForgetful && cursor.Offset > 0 && len(tail.missed) < memoLength {
			tail.missed = append(adapter.Unreported(line), tail.missed...)
		}
		row := adapter.Row(line)
		if row.SubAgent || (row.Usage == Usage{} && !row.Compaction) {
			return start > floor
		}
		tail.Rows = append(tail.Rows, row)
		if !found && (row.Tokens > 0 || row.Compaction) {
			found, floor = true, max(cursor.Offset, start-catchUpBudget)
			return cursor.Offset > 0 && start > floor // with no cursor, the past is not news
		}
		return start > floor
	})
	slices.Reverse(tail.Rows)
	nameCalls(adapter, path, tail.missed)
	tail.Cursor = cursorAt(file, end)
	return tail, err
}

// nameCalls joins results that stand alone in their rows with their requests.
func nameCalls(adapter Adapter, path string, results []Call) {
	for i, result := range results {
		if result.Tool != "" {
			continue
		}
		SearchBackward(path, func(line string) bool {
			if !strings.Contains(line, result.ID) {
				return false
			}
			for _, call := range adapter.Calls(line) {
				if call.ID == result.ID && call.Tool != "" {
					results[i] = call.EndedBy(result)
					return true
				}
			}
			return false
		})
	}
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

// RecentCalls returns the calls in the last budget bytes of a transcript,
// oldest first, each with its result if that has been written.
func RecentCalls(adapter Adapter, path string, budget int64) ([]Call, error) {
	file, size, err := openTranscript(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var halves []Call
	err = eachLineBackward(file, 0, size, nil, func(line string, start int64) bool {
		halves = append(adapter.Calls(line), halves...)
		return size-start < budget
	})
	var calls []Call
	for _, half := range halves {
		if at := slices.IndexFunc(calls, func(call Call) bool { return call.ID == half.ID }); at >= 0 && half.ID != "" {
			calls[at] = calls[at].EndedBy(half)
		} else {
			calls = append(calls, half)
		}
	}
	return calls, err
}

// EndedBy joins a call from one transcript row with its result from another.
func (c Call) EndedBy(result Call) Call {
	if result.Tool != "" { // the row repeats the call whole
		return result
	}
	result.Tool, result.Kind, result.Paths, result.Command, result.Input = c.Tool, c.Kind, c.Paths, c.Command, c.Input
	result.Chars += c.Chars
	return result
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
