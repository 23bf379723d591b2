package watch

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"coco/internal/session"
)

// files is what the agent has written, latest last. Every write changes it, so
// it is stored in a form that is quicker than JSON.
type files struct {
	gitMark string // git's state when they were last looked at
	// reformats is set once something has changed a file just after its write.
	reformats bool
	list      []file
}

type file struct {
	name string
	fingerprint
	flags flags
}

type flags uint8

const (
	unjudged flags = 1 << iota // written with no prompt, and the person has not had their turn
	kept                       // counted as left alone
	unsealed                   // written in a turn that has not ended
	exposed                    // a command of the agent's has run since the fingerprint
)

// fingerprint tells a change of content from a touch.
type fingerprint struct {
	size, sum int64 // size is -1 for a file that is gone
	modified  int64 // Unix nanoseconds
	// settled says that the file was old enough for any later write to change its time.
	settled bool
}

const (
	filesSection session.Section[files] = "watch-files"

	maxFiles     = 64
	maxFileBytes = 512 << 10
	maxNameBytes = 300
	// unexposedMark is in the stored line while a command would change anything in it.
	unexposedMark = "unexposed"
)

// takeFingerprint reads a file unless its size and time are those of known.
func takeFingerprint(path string, known fingerprint) (now fingerprint, ok bool) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fingerprint{size: -1}, true
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return now, false
	}
	now = fingerprint{size: info.Size(), modified: info.ModTime().UnixNano(), settled: time.Since(info.ModTime()) > 2*time.Second}
	if known.settled && known.size == now.size && known.modified == now.modified {
		return known, true
	}
	content, err := os.ReadFile(path)
	now.sum = int64(crc32.ChecksumIEEE(content))
	return now, err == nil
}

func (f fingerprint) sameContent(other fingerprint) bool {
	return f.size == other.size && f.sum == other.sum
}

// AppendLine writes a head and then the files, with tabs between.
func (f *files) AppendLine(to []byte) []byte {
	to = append(strconv.AppendBool(append(to, "1 "...), f.reformats), ' ')
	to = append(append(to, f.gitMark...), ' ')
	for _, entry := range f.list {
		if entry.flags&exposed == 0 {
			to = append(to, unexposedMark...)
			break
		}
	}
	for _, entry := range f.list {
		to = append(to, '\t')
		for _, number := range [...]int64{entry.size, entry.sum, entry.modified, int64(entry.flags)} {
			to = append(strconv.AppendInt(to, number, 16), ' ')
		}
		to = append(append(strconv.AppendBool(to, entry.settled), ' '), entry.name...)
	}
	return to
}

// ParseLine reads what AppendLine wrote.
func (f *files) ParseLine(line []byte) error {
	entries := strings.Split(string(line), "\t")
	head := strings.Split(entries[0], " ")
	if len(head) != 4 || head[0] != "1" {
		return errors.New("unknown format")
	}
	f.reformats, f.gitMark, f.list = head[1] == "true", head[2], make([]file, 0, len(entries))
	for _, rest := range entries[1:] {
		var numbers [4]int64
		for i := range numbers {
			var word string
			var err error
			word, rest, _ = strings.Cut(rest, " ")
			if numbers[i], err = strconv.ParseInt(word, 16, 64); err != nil {
				return err
			}
		}
		settled, name, _ := strings.Cut(rest, " ")
		f.list = append(f.list, file{name, fingerprint{numbers[0], numbers[1], numbers[2], settled == "true"}, flags(numbers[3])})
	}
	return nil
}
