package disk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Speller finds the name by which a disk lists a file. On macOS and Windows a path
// in another case, or another Unicode form, leads to the same file. It remembers
// what it has seen, so it is for one moment only.
type Speller struct {
	folders  map[string]string
	listings map[string][]string
}

// Real is an absolute path with the symlinks above it followed, and each part that
// exists spelled as the disk lists it. A symlink at its end is not followed.
func (s *Speller) Real(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return s.in(s.folder(parent), filepath.Base(path))
}

// Respelled is Real for a slash-separated name below a real folder, and follows no symlink.
func (s *Speller) Respelled(root, name string) string {
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		root = s.in(root, part)
		parts = append(parts, filepath.Base(root))
	}
	return strings.Join(parts, "/")
}

func (s *Speller) folder(path string) string {
	if known, found := s.folders[path]; found {
		return known
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = path
	}
	if s.folders == nil {
		s.folders = map[string]string{}
	}
	s.folders[path] = s.Real(resolved)
	return s.folders[path]
}

func (s *Speller) in(folder, name string) string {
	path := filepath.Join(folder, name)
	if !mayFold(folder, name) {
		return path
	}
	names := s.list(folder)
	if _, listed := slices.BinarySearch(names, name); listed {
		return path
	}
	wanted, err := os.Lstat(path)
	if err != nil {
		return path
	}
	for _, other := range names {
		if !strings.EqualFold(other, name) && isASCII(other) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(folder, other)); err == nil && os.SameFile(wanted, info) {
			return filepath.Join(folder, other)
		}
	}
	return path
}

// mayFold spares most disks the listing: there, the name in the opposite case leads nowhere.
func mayFold(folder, name string) bool {
	if !isASCII(name) {
		return true
	}
	opposite := strings.ToUpper(name)
	if opposite == name {
		opposite = strings.ToLower(name)
	}
	_, err := os.Lstat(filepath.Join(folder, opposite))
	return opposite != name && err == nil
}

func isASCII(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
}

func (s *Speller) list(folder string) []string {
	names, known := s.listings[folder]
	if known {
		return names
	}
	entries, _ := os.ReadDir(folder) // a name that cannot be listed keeps its spelling
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if s.listings == nil {
		s.listings = map[string][]string{}
	}
	s.listings[folder] = names
	return names
}
