package hatch

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// wholeUpTo is the largest file that is hashed whole. Of a larger one, only
	// the size and both ends are.
	wholeUpTo = 1 << 20
	endBytes  = 64 << 10
	// openCost is what opening a file takes from a budget, in bytes.
	openCost = 32 << 10
)

// sighting is a file as the disk has it now. The zero sighting is a missing file.
type sighting struct {
	stamp   uint32
	size    int64
	changed time.Time
}

func (s sighting) exists() bool { return s.stamp != 0 }

func sight(path string) sighting {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return sighting{}
	}
	return sightingOf(info)
}

func sightingOf(info fs.FileInfo) sighting {
	seen := sighting{size: info.Size(), changed: changeTime(info)}
	var facts [24]byte
	binary.LittleEndian.PutUint64(facts[:], uint64(seen.size))
	binary.LittleEndian.PutUint64(facts[8:], uint64(info.ModTime().UnixNano()))
	binary.LittleEndian.PutUint64(facts[16:], uint64(seen.changed.UnixNano()))
	seen.stamp = crc32.ChecksumIEEE(facts[:]) | 1
	return seen
}

// removedBy is the latest that a missing file can have gone: the last change to
// the nearest folder above it.
func removedBy(path string) time.Time {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			return changeTime(info)
		}
	}
	return time.Time{}
}

// hasher sums files' contents within a budget of bytes.
type hasher struct {
	budget int64
	buffer []byte
}

// sum is 0 for a missing file. It is not known for one that cannot be read, or
// once the budget is spent.
func (h *hasher) sum(path string, seen sighting) (sum uint32, known bool) {
	if !seen.exists() {
		return 0, true
	}
	if h.budget <= 0 {
		return 0, false
	}
	source, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer source.Close()
	parts := [][2]int64{{0, seen.size}}
	if seen.size > wholeUpTo {
		parts = [][2]int64{{0, endBytes}, {seen.size - endBytes, endBytes}}
	}
	if wanted := int(min(seen.size+1, 32<<10)); len(h.buffer) < wanted {
		h.buffer = make([]byte, wanted)
	}
	hash := crc32.NewIEEE()
	h.budget -= openCost
	for _, part := range parts {
		h.budget -= part[1]
		if _, err := io.CopyBuffer(hash, io.NewSectionReader(source, part[0], part[1]), h.buffer); err != nil {
			return 0, false
		}
	}
	return max(hash.Sum32()^uint32(seen.size), 1), true
}
