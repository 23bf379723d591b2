package session

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

const (
	filesSection Section[fileTable] = "ledger.files"

	maxFiles      = 1000
	maxTableBytes = 96 << 10
)

// File is one that the agent has read or written, and so relies on.
type File struct {
	Name     string `json:"-"`
	Stamp    uint32 `json:"s,omitempty"` // when coco last looked; 0 if it was missing
	Sum      uint32 `json:"c,omitempty"` // of the content that the agent knows; 0 if none is known
	ReadTurn int    `json:"r,omitempty"`
	Written  bool   `json:"w,omitempty"`
	// WrittenAt is the file's time, in Unix milliseconds, after an edit in this turn.
	WrittenAt int64 `json:"t,omitempty"`
}

// fileTable lists the files, last used first. A call looks at few of them, so a
// row stays encoded until it is needed: a quoted name, then the File as JSON.
type fileTable struct{ rows [][]byte }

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
func (t *fileTable) get(at int) (file File) {
	row := t.rows[at]
	value := max(bytes.LastIndexByte(row, '{'), 0)
	_ = json.Unmarshal(row[value:], &file)
	file.Name, _ = strconv.Unquote(string(row[:value]))
	return file
}

func (t *fileTable) set(at int, file File) {
	value, _ := json.Marshal(&file) // numbers always encode
	t.rows[at] = append(strconv.AppendQuote(nil, file.Name), value...)
}

// use puts a file first, taking it from its place if it has one.
func (t *fileTable) use(at int, file File) {
	if at < 0 {
		t.rows, at = append(t.rows, nil), len(t.rows)
	}
	copy(t.rows[1:at+1], t.rows)
	t.set(0, file)
}
