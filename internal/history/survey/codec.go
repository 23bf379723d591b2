package survey

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"io/fs"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// A Tree is read at every look and has a row for every file, which JSON would
// make slower than git. The rows of a folder that has not changed are compared
// with the disk and written back as they are, without being decoded.

const (
	isCommitted = 1 << iota
	isUnread
	isIgnored
	isOwnBase
	hasInode
)

// A folder's flags stand above the bits of its mode.
const (
	folderIsIgnored = 1 << (32 + iota)
	folderHasInode
)

// Encode writes the Tree's files and folders, but not its Marks. The writer keeps any error for its Flush.
func (t *Tree) Encode(out *bufio.Writer) { t.top.encode(out) }

// Decode reverses Encode. The caller has checked that the data is undamaged.
func Decode(marks Marks, data string) *Tree {
	r := reader{data}
	return &Tree{Marks: marks, top: r.folder(marks.Head.Commit)}
}

func (f *folder) encode(out *bufio.Writer) {
	rows := f.rows
	if rows == "" {
		rows = string(encodeRows(f.decoded))
	}
	head := appendText(out.AvailableBuffer(), f.name)
	head = appendSum(head, f.stamp)
	head = binary.AppendUvarint(head, uint64(f.stamp.mode)|flag(f.ignored, folderIsIgnored)|folderHasInode)
	head = binary.AppendUvarint(head, f.stamp.inode)
	head = appendText(head, f.closed)
	head = binary.AppendUvarint(head, uint64(f.count))
	_, _ = out.Write(binary.AppendUvarint(head, uint64(len(rows))))
	_, _ = out.WriteString(rows)
	_, _ = out.Write(binary.AppendUvarint(out.AvailableBuffer(), uint64(len(f.folders))))
	for _, child := range f.folders {
		child.encode(out)
	}
}

func (r *reader) folder(commit string) *folder {
	f := &folder{commit: commit}
	f.name = r.text()
	f.stamp = r.sum()
	flags := r.number()
	f.stamp.mode, f.ignored = fs.FileMode(flags), flags&folderIsIgnored != 0
	if flags&folderHasInode != 0 {
		f.stamp.inode = r.number()
	}
	f.closed = snapshot.LeftOut(r.text())
	f.count = int(r.number())
	f.rows = r.text()
	for range r.number() {
		f.folders = append(f.folders, r.folder(commit))
	}
	return f
}

func encodeRows(files []entry) []byte {
	var rows, details []byte
	for _, file := range files {
		details = file.appendDetails(details[:0])
		rows = appendText(rows, file.name)
		rows = appendSum(rows, file.stamp)
		rows = appendText(rows, details)
	}
	return rows
}

// row is a file's name, enough of its stamp to compare, and the rest undecoded.
func (r *reader) row() (name string, seen stamp, details string) {
	return r.text(), r.sum(), r.text()
}

func (e entry) appendDetails(buffer []byte) []byte {
	flags := flag(e.Committed, isCommitted) | flag(e.InCommit != "", isUnread) | flag(e.Ignored, isIgnored) | flag(e.Base == e.ID, isOwnBase)
	flags |= hasInode
	for _, number := range [...]uint64{flags, uint64(e.stamp.changed), uint64(e.stamp.mode), uint64(e.Size), uint64(e.Perm)} {
		buffer = binary.AppendUvarint(buffer, number)
	}
	buffer = appendText(buffer, e.Mode)
	buffer = appendText(buffer, e.LeftOut)
	buffer = appendID(buffer, e.ID)
	buffer = appendID(buffer, e.Staged)
	if e.Base != e.ID {
		buffer = appendID(buffer, e.Base)
	}
	return binary.AppendUvarint(buffer, e.Inode)
}

// isUnknown reads no more of a row's details than it takes to see whether the file is left out.
func isUnknown(details string) bool {
	r := reader{details}
	for range 5 {
		r.number()
	}
	r.text()
	return r.text() != ""
}

func (f *folder) mayHaveUnknownFiles() bool {
	for rows := (reader{f.rows}); rows.rest != ""; {
		if _, _, details := rows.row(); isUnknown(details) {
			return true
		}
	}
	return f.rows == ""
}

func countRows(rows string) (count int) {
	for all := (reader{rows}); all.rest != ""; count++ {
		all.row()
	}
	return count
}

func decodeRows(rows, commit string) []entry {
	files := make([]entry, 0, countRows(rows))
	for all := (reader{rows}); all.rest != ""; {
		var e entry
		var r reader
		e.name, e.stamp, r.rest = all.row()
		flags := r.number()
		e.stamp.changed = int64(r.number())
		e.stamp.mode = fs.FileMode(r.number())
		e.Size = int64(r.number())
		e.stamp.size = e.Size
		e.Perm = fs.FileMode(r.number())
		e.Mode = git.Mode(r.text())
		e.LeftOut = snapshot.LeftOut(r.text())
		e.ID = r.id()
		e.Staged = r.id()
		e.Base = e.ID
		if flags&isOwnBase == 0 {
			e.Base = r.id()
		}
		if flags&hasInode != 0 {
			e.Inode = r.number()
		}
		if e.LeftOut != "" {
			e.Stamp = e.stamp.sum
		}
		e.Committed, e.Ignored = flags&isCommitted != 0, flags&isIgnored != 0
		if flags&isUnread != 0 {
			e.InCommit = commit
		}
		files = append(files, e)
	}
	return files
}

func flag(set bool, bit uint64) uint64 {
	if set {
		return bit
	}
	return 0
}

func appendText[Text ~string | ~[]byte](buffer []byte, text Text) []byte {
	return append(binary.AppendUvarint(buffer, uint64(len(text))), text...)
}

func appendID(buffer []byte, id string) []byte {
	buffer = append(buffer, byte(len(id)/2))
	buffer, _ = hex.AppendDecode(buffer, []byte(id)) // ids come from git or from a hash
	return buffer
}

func appendSum(buffer []byte, s stamp) []byte {
	return binary.LittleEndian.AppendUint64(append(buffer, byte(flag(s.unsettled, 1))), s.sum)
}

type reader struct{ rest string }

func (r *reader) take(count int) string {
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) number() uint64 {
	number, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.take(size)
	return number
}

func (r *reader) text() string { return r.take(int(r.number())) }

func (r *reader) id() string { return hex.EncodeToString([]byte(r.text())) }

func (r *reader) sum() stamp {
	data := r.take(9)
	return stamp{unsettled: data[0] != 0, sum: binary.LittleEndian.Uint64([]byte(data[1:]))}
}
