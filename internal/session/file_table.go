package session

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const (
	filesSection Section[fileTable] = "ledger.files"

	maxFiles      = 1000
	maxTableBytes = 96 << 10
)

// File is one that the agent has read or written, and so relies on.
type File struct {
	Name     string
	Stamp    uint32 // when coco last looked; 0 if it was missing
	Sum      uint32 // of the content that the agent knows; 0 if none is known
	ReadTurn int
	Written  bool
	// WrittenAt is the file's time, in Unix milliseconds, after an edit in this turn.
	WrittenAt int64
}

// fileTable lists the files, last used first. A call looks at few of them, so a row stays
// encoded until it is needed: the File's fields in turn, a quoted name and then numbers.
type fileTable struct{ rows [][]byte }

const rowBase = 36

func (t *fileTable) parse(line []byte) {
	if len(line) > 0 {
		t.rows = bytes.Split(line, []byte{'\t'})
	}
}

func (t *fileTable) line() []byte {
	size := 0
	for i, row := range t.rows {
		size += len(row) + 1
		if i == maxFiles || size > maxTableBytes {
			t.rows = t.rows[:i]
			break
		}
	}
	return bytes.Join(t.rows, []byte{'\t'})
}

// find returns a file's place, or -1.
func (t *fileTable) find(name string) int {
	key := strconv.AppendQuote(nil, name)
	return slices.IndexFunc(t.rows, func(row []byte) bool { return bytes.HasPrefix(row, key) })
}

// get ignores errors, as the Record's checksum vouches for its rows.
func (t *fileTable) get(at int) File {
	row := string(t.rows[at])
	end := strings.LastIndexByte(row, '"') + 1
	name, _ := strconv.Unquote(row[:end])
	numbers := row[end:]
	next := func() int64 {
		var word string
		word, numbers, _ = strings.Cut(numbers, " ")
		number, _ := strconv.ParseInt(word, rowBase, 64)
		return number
	}
	return File{Name: name, Stamp: uint32(next()), Sum: uint32(next()), ReadTurn: int(next()), Written: next() == 1, WrittenAt: next()}
}

func (t *fileTable) set(at int, file File) {
	var written int64
	if file.Written {
		written = 1
	}
	row := strconv.AppendQuote(nil, file.Name)
	for _, number := range [...]int64{int64(file.Stamp), int64(file.Sum), int64(file.ReadTurn), written, file.WrittenAt} {
		row = append(strconv.AppendInt(row, number, rowBase), ' ')
	}
	t.rows[at] = bytes.TrimRight(row, " ")
}

// use puts a file first, taking it from its place if it has one.
func (t *fileTable) use(at int, file File) {
	if at < 0 {
		t.rows, at = append(t.rows, nil), len(t.rows)
	}
	copy(t.rows[1:at+1], t.rows)
	t.set(0, file)
}
