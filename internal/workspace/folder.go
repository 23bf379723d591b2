package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Folder is an open .cocoplus folder, or a part of the state folder. Names are
// slash-separated and relative to it.
type Folder struct {
	root    *os.Root
	private bool // all of it is for the user's eyes only
}

// Open opens coco's folder. The error matches fs.ErrNotExist if there is none.
func (w *Workspace) Open() (*Folder, error) {
	dir := w.Path("")
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a symlink or a file, and coco writes only to a real folder; move it out of the way", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Folder{root: root}, nil
}

// Create opens coco's folder, making it and its private part if need be.
func (w *Workspace) Create() (*Folder, error) {
	if Exists(w.Path(RunDir + "/" + IgnoreFile)) {
		return w.Open()
	}
	if err := os.Mkdir(w.Path(""), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w; make the work tree writable", err)
	}
	folder, err := w.Open()
	if err != nil {
		return nil, err
	}
	// run/ has an ignore file of its own because `git clean` can remove the outer one.
	if err := folder.writeIfMissing(RunDir+"/"+IgnoreFile, "*\n"); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

func (f *Folder) writeIfMissing(name, content string) error {
	if _, err := f.root.Lstat(name); err == nil {
		return nil
	}
	return f.WriteFile(name, []byte(content))
}

// Close releases the folder.
func (f *Folder) Close() { _ = f.root.Close() }

// Path returns the absolute path of a name, for messages.
func (f *Folder) Path(name string) string {
	return filepath.Join(f.root.Name(), filepath.FromSlash(name))
}

// OpenFile opens a file. With os.O_CREATE it also makes the folders above it.
func (f *Folder) OpenFile(name string, flag int) (*os.File, error) {
	fileMode, dirMode := f.modes(name)
	flag |= syscall.O_NONBLOCK // a pipe in a file's place must not hang a hook
	file, err := f.root.OpenFile(name, flag, fileMode)
	if errors.Is(err, fs.ErrNotExist) && flag&os.O_CREATE != 0 {
		if err = f.root.MkdirAll(path.Dir(name), dirMode); err == nil {
			file, err = f.root.OpenFile(name, flag, fileMode)
		}
	}
	return file, f.explain(name, err)
}

// ReadFile returns a file's content.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	file, err := f.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, f.explain(name, err)
	}
	// With room for all at once: a buffer that grows costs a large file more than its reading does.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), f.explain(name, err)
}

// ReadDir lists a folder. A missing one is empty.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.root.FS(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, f.explain(name, err)
}

// WriteFile replaces a file whole or not at all, without waiting for the disk.
func (f *Folder) WriteFile(name string, data []byte) error {
	return f.replace(name, writing(data), false)
}

// WriteWith is WriteFile for content that is too large to be worth gathering first.
func (f *Folder) WriteWith(name string, write func(io.Writer) error) error {
	return f.replace(name, write, false)
}

// WriteDurable is WriteFile for what must also survive a power cut.
func (f *Folder) WriteDurable(name string, data []byte) error {
	return f.replace(name, writing(data), true)
}

func (f *Folder) replace(name string, write func(io.Writer) error, durable bool) error {
	draft := f.scratchDir() + "/" + DraftName()
	fileMode, dirMode := f.modes(name)
	err := errors.Join(f.root.MkdirAll(f.scratchDir(), 0o700), f.root.MkdirAll(path.Dir(name), dirMode))
	if err == nil {
		err = replaceIn(f.root, draft, name, write, fileMode, durable)
	}
	return f.explain(name, err)
}

// Stat describes a file, without following a symlink.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	info, err := f.root.Lstat(name)
	return info, f.explain(name, err)
}

// Claim makes an empty file, and reports whether this call was the one that made it.
func (f *Folder) Claim(name string) (bool, error) {
	file, err := f.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, file.Close()
}

// PruneDrafts removes the drafts that killed processes left behind.
func (f *Folder) PruneDrafts() error {
	entries, err := f.ReadDir(f.scratchDir())
	for _, entry := range entries {
		info, _ := entry.Info()
		if info != nil && strings.HasPrefix(entry.Name(), DraftPrefix) && time.Since(info.ModTime()) > time.Hour {
			err = errors.Join(err, f.Remove(f.scratchDir()+"/"+entry.Name()))
		}
	}
	return err
}

// Rename moves a file within the folder.
func (f *Folder) Rename(from, to string) error { return f.explain(from, f.root.Rename(from, to)) }

// Remove deletes a file or a whole folder. A missing one is no error.
func (f *Folder) Remove(name string) error { return f.explain(name, f.root.RemoveAll(name)) }

// scratchDir holds drafts and locks, where git does not see one that a kill leaves behind.
func (f *Folder) scratchDir() string {
	if f.private {
		return ScratchDir
	}
	return RunDir
}

func (f *Folder) modes(name string) (file, dir fs.FileMode) {
	if f.private || strings.HasPrefix(name, RunDir+"/") {
		return 0o600, 0o700
	}
	return 0o644, 0o755
}

// explain puts the whole path in an error, which os.Root leaves out.
func (f *Folder) explain(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot use %s: %w", f.Path(name), err)
}
