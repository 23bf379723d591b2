package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/disktest"
	"coco/internal/git"
	"coco/internal/snapshot"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func put(t *testing.T, s *Store, data []byte) string {
	t.Helper()
	id, err := s.PutBytes(git.Conventions{}, data)
	disktest.Check(t, err)
	return id
}

func wantBytes(t *testing.T, s *Store, id string, want []byte) {
	t.Helper()
	if got, ok := s.Read(id); !ok || !bytes.Equal(got, want) || s.Size(id) != int64(len(want)) {
		t.Errorf("the store gave %d bytes (proved: %v), want the %d that were put", len(got), ok, len(want))
	}
}

func TestBytesComeBack(t *testing.T) {
	s := Open(t.TempDir())
	for _, size := range []int{0, 1, MaxWholeBytes, MaxWholeBytes + 1} {
		wantBytes(t, s, put(t, s, noise(size)), noise(size))
	}
}

func TestVersionsShareChunksUntilSwept(t *testing.T) {
	s := Open(t.TempDir())
	first := noise(6 << 20)
	second := append([]byte("one more row"), first...)
	oldID := put(t, s, first)
	s.Added = 0
	newID := put(t, s, second)
	if s.Added > maxChunkBytes+4<<10 {
		t.Errorf("a small change added %d bytes", s.Added)
	}
	size, err := s.Sweep(map[string]bool{newID: true})
	if err != nil || size != int64(len(second)) || s.Has(oldID) {
		t.Errorf("the sweep left %d bytes, and the old version: %v, %v", size, s.Has(oldID), err)
	}
	wantBytes(t, s, newID, second)
}

func TestDamageIsFoundAndMended(t *testing.T) {
	for folder, size := range map[string]int{"blobs": 100, "chunks": 2 << 20} {
		dir := t.TempDir()
		s := Open(dir)
		id := put(t, s, noise(size))
		files, _ := filepath.Glob(filepath.Join(dir, folder, "*"))
		data, err := os.ReadFile(files[0])
		data[0]++
		disktest.Check(t, errors.Join(err, os.Remove(files[0]), os.WriteFile(files[0], data, 0o600)))
		if s.Proves(id) {
			t.Errorf("a changed byte in %s went unnoticed", folder)
		}
		wantBytes(t, s, put(t, s, noise(size)), noise(size))
	}
}

func TestKeepStopsAtTheLimit(t *testing.T) {
	s := Open(t.TempDir())
	keep := func(digit string) error {
		file := snapshot.File{Entry: git.Entry{ID: strings.Repeat(digit, 40)}}
		return s.Keep(snapshot.Content{Reader: bytes.NewReader(noise(60)), File: file, Size: 60})
	}
	s.Limit(100)
	disktest.Check(t, errors.Join(keep("1"), keep("1")))
	if err := keep("2"); !errors.Is(err, NoRoom) {
		t.Errorf("past the limit Keep gave %v", err)
	}
	s.LiftLimits()
	disktest.Check(t, keep("2"))
}
