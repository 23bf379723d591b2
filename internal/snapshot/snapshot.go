// Package snapshot reads a work tree and rewrites it without losing a byte.
//
// Look asks git once what has changed. Read then takes files from the disk
// itself and names each by the hash of its exact bytes, whatever git's filters
// and line-ending rules would make of them. Rewrite replaces a file only while
// it still has the hash that was read.
//
// Bytes leave through a Keep and come back through a Source, such as a Store,
// so the same code serves snapshots in git and the private history.
package snapshot

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"coco/internal/git"
)

// File is what stands at a work-tree path. The zero File is nothing.
type File struct {
	// The ID is the blob id of the exact bytes, or of a symlink's target.
	git.Entry
	// Perm is 0 for a symlink, and where it is not known.
	Perm fs.FileMode `json:"perm,omitempty"`
}

// Exists reports whether the File is something.
func (f File) Exists() bool { return f.Mode != "" }

// UsualPerm is what git's mode for the file stands for.
func (f File) UsualPerm() fs.FileMode {
	if f.Mode == git.Executable {
		return 0o755
	}
	return 0o644
}

// Content is a file on its way to a store. Reading it fails, at the latest in
// place of io.EOF, unless it gives exactly Size bytes that have the File's ID.
type Content struct {
	io.Reader
	Path string
	File File
	Size int64
}

// Keep stores a file's bytes; it need not read those that it holds already. It
// passes on any error from reading them, and may return a LeftOut.
type Keep func(Content) error

// LeftOut is the reason why one file is not saved, worded to follow its name.
// It never stops the others.
type LeftOut string

func (reason LeftOut) Error() string { return string(reason) }

// The reasons that this package gives.
const (
	Unreadable LeftOut = "cannot be read"
	Changing   LeftOut = "keeps changing"
	Special    LeftOut = "is a pipe, socket or device"
	Repository LeftOut = "is a repository of its own"
	Submodule  LeftOut = "is a submodule with work of its own"
)

// Source hands visit the bytes of each id that it holds, and passes over the rest.
type Source func(ids []string, visit func(i int, content io.Reader) error) error

// Export is some files of a checkpoint or a history, to be written anywhere.
type Export struct {
	Files  map[string]File
	Source Source
	// Missing names those that it should have and cannot give.
	Missing []string
	// Folders has the modes of the folders, where they are known.
	Folders     map[string]fs.FileMode
	Conventions git.Conventions
}

// Sources asks each source for what those before it lack.
func Sources(sources ...Source) Source {
	return func(ids []string, visit func(int, io.Reader) error) error {
		served := make([]bool, len(ids))
		for _, source := range sources {
			var lacking []string
			var places []int
			for i, id := range ids {
				if !served[i] {
					lacking = append(lacking, id)
					places = append(places, i)
				}
			}
			err := source(lacking, func(i int, content io.Reader) error {
				served[places[i]] = true
				return visit(places[i], content)
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// Path is a work-tree path that survives JSON even when it is not UTF-8. That
// holds for a value only: encoding/json writes a string key as it is.
type Path string

// MarshalText quotes the path as Go does.
func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

// UnmarshalText reverses MarshalText.
func (p *Path) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(string(text))
	*p = Path(path)
	return err
}

// Parents lists the folders above a work-tree path, outermost first.
func Parents(path string) []string {
	var folders []string
	for i := range len(path) {
		if path[i] == '/' {
			folders = append(folders, path[:i])
		}
	}
	return folders
}

// IsPath reports whether a stored name stays in the work tree, and out of git's folder.
func IsPath(name string) bool {
	return IsBelow(name) && !strings.Contains("/"+filepath.ToSlash(name)+"/", "/.git/")
}

// IsBelow reports whether a name stays in whatever folder it is taken from. Unlike
// filepath.IsLocal it accepts names such as nul, which Git Bash does make on Windows.
func IsBelow(name string) bool {
	slashed := filepath.ToSlash(name)
	isRooted := strings.HasPrefix(slashed, "/") || filepath.VolumeName(name) != ""
	return name != "" && !isRooted && !strings.Contains("/"+slashed+"/", "/../")
}

// WithLF is a text as git stores it when it converts line endings.
func WithLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// WithCRLF reverses WithLF.
func WithCRLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }
