package git

import (
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Mark returns one word that stands for where HEAD has been so far. It starts no git.
func (r Repo) Mark() string {
	head, _ := os.ReadFile(filepath.Join(r.ws.GitDir, "HEAD"))
	// With reftable neither HEAD nor its log is a file, and this list changes with every ref.
	tables, _ := os.ReadFile(filepath.Join(r.ws.GitDir, "reftable", "tables.list"))
	var logged int64
	if info, err := os.Stat(r.headLog()); err == nil {
		logged = info.Size()
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(append(head, tables...))), 16) + "+" + strconv.FormatInt(logged, 10)
}

// MovedFilesSince reports whether git may have rewritten the work tree since a
// Mark: by a switch, pull, merge, rebase, reset or stash, but not by a commit.
func (r Repo) MovedFilesSince(mark string) bool {
	now := r.Mark()
	if now == mark {
		return false
	}
	head, logged, _ := strings.Cut(mark, "+")
	offset, err := strconv.ParseInt(logged, 10, 64)
	if err != nil || !strings.HasPrefix(now, head+"+") {
		return true
	}
	log, err := os.Open(r.headLog())
	if err != nil {
		return true
	}
	defer log.Close()
	added, _ := io.ReadAll(io.NewSectionReader(log, offset, 1<<20))
	for entry := range strings.Lines(string(added)) {
		if _, reason, _ := strings.Cut(entry, "\t"); !strings.HasPrefix(reason, "commit") {
			return true
		}
	}
	return len(added) == 0
}

func (r Repo) headLog() string { return filepath.Join(r.ws.GitDir, "logs", "HEAD") }
