package git

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// maxPackIndexBytes bounds the pack indexes that are loaded. go-git reads each
// whole, and past this size starting git is quicker.
const maxPackIndexBytes = 512 << 10

// objectStore reads commits with go-git's format packages. Its storage package
// would do the same, but adds a fifth of an empty program to every start.
type objectStore struct {
	dir    string
	packs  []*packfile.Packfile
	opened bool
}

func (s *objectStore) commit(id plumbing.Hash) (string, error) {
	if raw, err := s.loose(id); !errors.Is(err, os.ErrNotExist) {
		return raw, err
	}
	if !s.opened {
		s.openPacks()
	}
	for _, pack := range s.packs {
		object, err := pack.Get(id)
		if err != nil || object.Type() != plumbing.CommitObject {
			continue
		}
		reader, err := object.Reader()
		if err != nil {
			return "", err
		}
		raw, err := io.ReadAll(reader)
		return string(raw), errors.Join(err, reader.Close())
	}
	return "", errNeedsGit
}

func (s *objectStore) loose(id plumbing.Hash) (string, error) {
	name := id.String()
	file, err := os.Open(filepath.Join(s.dir, "objects", name[:2], name[2:]))
	if err != nil {
		return "", err
	}
	defer file.Close()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	if kind, _, err := reader.Header(); err != nil || kind != plumbing.CommitObject {
		return "", errNeedsGit
	}
	raw, err := io.ReadAll(reader)
	return string(raw), err
}

func (s *objectStore) openPacks() {
	s.opened = true
	dir := filepath.Join(s.dir, "objects", "pack")
	entries, _ := os.ReadDir(dir)
	budget := int64(maxPackIndexBytes)
	for _, entry := range entries {
		stem, isIndex := strings.CutSuffix(entry.Name(), ".idx")
		info, err := entry.Info()
		if !isIndex || err != nil || info.Size() > budget {
			continue
		}
		budget -= info.Size()
		if pack, err := openPack(filepath.Join(dir, stem)); err == nil {
			s.packs = append(s.packs, pack)
		}
	}
}

func openPack(stem string) (*packfile.Packfile, error) {
	indexFile, err := os.Open(stem + ".idx")
	if err != nil {
		return nil, err
	}
	defer indexFile.Close()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return nil, err
	}
	file, err := os.Open(stem + ".pack")
	if err != nil {
		return nil, err
	}
	return packfile.NewPackfile(index, nil, readOnlyFile{file}, 0), nil
}

func (s *objectStore) close() {
	for _, pack := range s.packs {
		_ = pack.Close()
	}
}

// readOnlyFile is a file as go-git wants it. Packs never change, so need no lock.
type readOnlyFile struct{ *os.File }

func (readOnlyFile) Lock() error   { return nil }
func (readOnlyFile) Unlock() error { return nil }
