package engine

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"

	"coco/internal/disk"
	"coco/internal/session"
)

// wholeUpTo is the largest file that is hashed whole. Of a larger one, only the
// size and both ends are.
const (
	wholeUpTo = 1 << 20
	endBytes  = 64 << 10
)

// Stat reads a file's size and times. What is not a regular file counts as missing.
func (w *Live) Stat(name string) session.FileState {
	info, err := os.Stat(w.Workspace.Abs(name))
	if err != nil || !info.Mode().IsRegular() {
		return session.FileState{}
	}
	state := session.FileState{Size: info.Size(), Modified: info.ModTime(), Changed: disk.ChangeTime(info)}
	var facts [24]byte
	binary.LittleEndian.PutUint64(facts[:], uint64(state.Size))
	binary.LittleEndian.PutUint64(facts[8:], uint64(state.Modified.UnixNano()))
	binary.LittleEndian.PutUint64(facts[16:], uint64(state.Changed.UnixNano()))
	state.Stamp = crc32.ChecksumIEEE(facts[:]) | 1
	return state
}

// Sum hashes a file's content.
func (w *Live) Sum(name string, state session.FileState) uint32 {
	if !state.Exists() {
		return 0
	}
	file, err := os.Open(w.Workspace.Abs(name))
	if err != nil {
		return 0
	}
	defer file.Close()
	content := io.LimitReader(file, state.Size)
	if state.Size > wholeUpTo {
		content = io.MultiReader(io.NewSectionReader(file, 0, endBytes), io.NewSectionReader(file, state.Size-endBytes, endBytes))
	}
	if wanted := int(min(state.Size+1, 32<<10)); len(w.buffer) < wanted {
		w.buffer = make([]byte, wanted)
	}
	hash := crc32.NewIEEE()
	if _, err := io.CopyBuffer(hash, content, w.buffer); err != nil {
		return 0
	}
	return max(hash.Sum32()^uint32(state.Size), 1)
}
