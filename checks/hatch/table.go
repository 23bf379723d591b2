package hatch

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"

	"coco/internal/session"
)

const (
	filesSection session.Section[table] = "hatch.files"

	maxFiles      = 1000
	maxTableBytes = 96 << 10
)

// marks are what has happened to a file.
type marks uint8

const (
	written  marks = 1 << iota // the agent edited it
	outdated                   // someone else changed it since the agent saw it
	told                       // the model has heard so
	gone                       // it no longer exists
	suspect                    // the next event looks at it, wherever it stands in the table
	deferred                   // so it does for a change that is seen but not yet judged
)

// file is one that the agent has read or written.
type file struct {
	name     string
	marks    marks
	readTurn int
	stamp    uint32 // of its size and times when coco last looked
	sum      uint32 // of the content that the agent knows
}

// table lists the files, last used first. A row stays encoded until it is
// needed, since a call looks at few of them: a header in hex, then the name.
type table struct{ rows [][]byte }

const (
	tableVersion = "1"
	headerBytes  = 12
	headerWidth  = 2 * headerBytes
)

var errFormat = errors.New("unknown format")

func (t *table) AppendLine(to []byte) []byte {
	size := len(tableVersion)
	for i, row := range t.rows {
		if i == maxFiles || size+len(row) > maxTableBytes {
			t.rows = t.rows[:i]
			break
		}
		size += len(row) + 1
	}
	to = append(slices.Grow(to, size), tableVersion...)
	for _, row := range t.rows {
		to = append(append(to, '\t'), row...)
	}
	return to
}

func (t *table) ParseLine(line []byte) error {
	parts := bytes.Split(line, []byte{'\t'})
	if string(parts[0]) != tableVersion || slices.ContainsFunc(parts[1:], func(row []byte) bool { return len(row) <= headerWidth }) {
		return errFormat
	}
	t.rows = parts[1:]
	return nil
}

// find returns a file's place, or -1.
func (t *table) find(name string) int {
	stored := escape(name)
	return slices.IndexFunc(t.rows, func(row []byte) bool { return string(row[headerWidth:]) == stored })
}

func (t *table) marks(at int) marks {
	var decoded [1]byte
	_, _ = hex.Decode(decoded[:], t.rows[at][:2]) // the state's checksum vouches for it
	return marks(decoded[0])
}

func (t *table) get(at int) file {
	var header [headerBytes]byte
	_, _ = hex.Decode(header[:], t.rows[at][:headerWidth])
	name := unescape(string(t.rows[at][headerWidth:]))
	return file{
		name: name, marks: marks(header[0]), readTurn: int(binary.BigEndian.Uint32(header[:]) & 0xffffff),
		stamp: binary.BigEndian.Uint32(header[4:]), sum: binary.BigEndian.Uint32(header[8:]),
	}
}

func (t *table) set(at int, f file) { t.rows[at] = f.row() }

// use puts a file first, taking it from its place if it has one.
func (t *table) use(at int, f file) {
	if at < 0 {
		t.rows, at = append(t.rows, nil), len(t.rows)
	}
	copy(t.rows[1:at+1], t.rows)
	t.set(0, f)
}

// with returns the files that have a mark.
func (t *table) with(mark marks) []file {
	var files []file
	for at := range t.rows {
		if t.marks(at)&mark != 0 {
			files = append(files, t.get(at))
		}
	}
	return files
}

// stale returns the files of which the agent holds an old copy. One that it knows to be deleted cannot be read again.
func (t *table) stale() []file {
	return slices.DeleteFunc(t.with(outdated), func(f file) bool { return f.marks&(gone|told) == gone|told })
}

func (f file) row() []byte {
	var header [headerBytes]byte
	binary.BigEndian.PutUint32(header[:], uint32(f.marks)<<24|uint32(f.readTurn&0xffffff))
	binary.BigEndian.PutUint32(header[4:], f.stamp)
	binary.BigEndian.PutUint32(header[8:], f.sum)
	return append(hex.AppendEncode(nil, header[:]), escape(f.name)...)
}

func namesOf(files []file) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.name
	}
	return names
}

// MarkStale takes the work-tree names that a branch switch changed. The
// session's next event looks at those that it tracks, and tells the model of
// them unless its own shell command made the switch.
func MarkStale(state *session.Record, names []string) {
	switched := make(map[string]bool, len(names))
	for _, name := range names {
		switched[name] = true
	}
	files := filesSection.Of(state)
	for at := range files.rows {
		if f := files.get(at); switched[f.name] {
			f.marks |= suspect
			files.set(at, f)
		}
	}
}
