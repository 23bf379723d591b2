package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"coco/internal/userfile"
)

// file is what lies at a path. The zero file is nothing.
type file struct {
	mode fs.FileMode
	data string // a symlink's target, if it is one
}

func plainFile(data string) file { return file{0o644, data} }
func script(data string) file    { return file{0o755, data} }

func (f file) exists() bool { return f.mode != 0 }
func (f file) isLink() bool { return f.mode&fs.ModeSymlink != 0 }

// text returns the content for editing, and the way to save new content in the file's own form.
func (f file) text() (content string, save func(string) file) {
	content, form := userfile.Edit([]byte(f.data))
	return content, func(edited string) file { return file{cmp.Or(f.mode, 0o644), string(form.Encode(edited))} }
}

// verbatim is text with nothing converted but a byte order mark.
func (f file) verbatim() (content string, save func(string) file) {
	content = strings.TrimPrefix(f.data, "\ufeff")
	mark := strings.TrimSuffix(f.data, content)
	return content, func(edited string) file { return file{f.mode, mark + edited} }
}

func readFile(path string) (file, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return file{}, fmt.Errorf("cannot read %s: permission denied; make its folder readable", path)
	case err != nil:
		return file{}, nil // writing will name whatever is in the way
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return file{fs.ModeSymlink, target}, err
	case !info.Mode().IsRegular():
		return file{}, fmt.Errorf("%s is not a regular file; move it out of the way", path)
	}
	data, err := os.ReadFile(path)
	if err != nil || info.Mode().Perm() == 0 {
		return file{}, fmt.Errorf("cannot read %s; make it readable", path)
	}
	return file{info.Mode().Perm(), string(data)}, nil
}

// resolved follows the symlinks in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	parent := filepath.Dir(path)
	if parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func within(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func removeIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}

func isExecutable(f file) bool { return f.mode&0o100 != 0 || (os.PathSeparator != '/' && f.exists()) }

func isRunnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && isExecutable(file{mode: info.Mode().Perm()})
}
