package snapshot

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"coco/internal/disk"
	"coco/internal/git"
)

const (
	// A larger file is read twice, to name it and to keep it, rather than held in memory.
	maxBufferedBytes = 4 << 20
	readAttempts     = 3
)

// Read takes some paths from the disk into Files, and hands their bytes to keep,
// which may be nil. A file that cannot be had goes into Odd, and is no error.
func (r *Reading) Read(paths []string, keep Keep) error {
	for _, name := range paths {
		if err := r.repo.Err(); err != nil {
			return err
		}
		file, err := r.readPath(name, keep)
		if reason, isOdd := errors.AsType[LeftOut](err); isOdd {
			delete(r.Files, name)
			r.Odd[name] = reason
		} else if err != nil {
			return err
		} else {
			r.Files[name] = file
		}
	}
	return nil
}

// Hash returns what some paths are at this moment, less the odd ones. The Reading stays as it is.
func (r *Reading) Hash(paths []string) (map[string]File, error) {
	now := InFolder(r.root, r.Conventions)
	err := now.Read(paths, nil)
	return now.Files, err
}

// Probe puts a file in Odd if it cannot be opened, and reads none of it.
func (r *Reading) Probe(name string) {
	info, err := os.Lstat(r.abs(name))
	if err == nil && info.Mode().IsRegular() {
		var file *os.File
		if file, err = os.OpenFile(r.abs(name), os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			_ = file.Close()
		}
	} else if err == nil && disk.IsSpecial(info.Mode()) {
		r.Odd[name] = Special
	}
	if errors.Is(err, fs.ErrPermission) {
		r.Odd[name] = Unreadable
	}
}

func (r *Reading) readPath(name string, keep Keep) (File, error) {
	for attempt := 1; ; attempt++ {
		info, err := os.Lstat(r.abs(name))
		switch {
		case errors.Is(err, fs.ErrPermission):
			return File{}, Unreadable
		case err != nil || info.IsDir() || !r.isFolder(path.Dir(name)):
			return File{}, nil
		}
		file, err := r.readFile(r.abs(name), info, Content{Path: name, File: r.Describe(name, info.Mode())}, keep)
		if !errors.Is(err, Changing) || attempt == readAttempts {
			return file, err
		}
	}
}

// isUnwritten compares two descriptions of a file. No program can set the time
// of change, so `cp -p` and `touch` do not hide a write.
func isUnwritten(was, now fs.FileInfo) bool {
	return os.SameFile(was, now) && was.Size() == now.Size() && was.ModTime().Equal(now.ModTime()) && disk.ChangeTime(was).Equal(disk.ChangeTime(now))
}

// Describe gives all of a File but its id. Where the disk cannot show a mode, the index does.
func (r *Reading) Describe(name string, mode fs.FileMode) File {
	indexed := r.Indexed(name).Mode
	file := File{Entry: git.Entry{Mode: git.Regular}, Perm: mode.Perm()}
	switch {
	case mode&fs.ModeSymlink != 0, indexed == git.Symlink && !r.Conventions.Symlinks:
		return File{Entry: git.Entry{Mode: git.Symlink}}
	case r.Conventions.FileMode && file.Perm&0o100 != 0, !r.Conventions.FileMode && indexed == git.Executable:
		file.Mode = git.Executable
	}
	return file
}

// readFile completes a Content from the file that info describes, and hands it to keep.
func (r *Reading) readFile(abs string, info fs.FileInfo, content Content, keep Keep) (File, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(abs)
		if err != nil {
			return File{}, Changing
		}
		return r.keepBytes([]byte(filepath.ToSlash(target)), content, keep)
	}
	if disk.IsSpecial(info.Mode()) || info.IsDir() {
		return File{}, Special
	}
	// A pipe that has just taken the file's place must not hang this.
	file, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, Changing
	} else if err != nil {
		return File{}, Unreadable
	}
	defer file.Close()
	var buffered bytes.Buffer
	copyTo := io.Discard
	if keep != nil && info.Size() <= maxBufferedBytes {
		buffered.Grow(int(info.Size()) + bytes.MinRead)
		copyTo = &buffered
	}
	hashed := r.hashing(file, info.Size(), "")
	_, err = io.Copy(copyTo, hashed)
	if after, statErr := file.Stat(); statErr != nil || !isUnwritten(info, after) {
		return File{}, Changing
	}
	content.File.ID, content.Size, content.Reader = hashed.id(), info.Size(), &buffered
	if err != nil || keep == nil {
		return content.File, err
	}
	if info.Size() > maxBufferedBytes {
		content.Reader = r.hashing(io.NewSectionReader(file, 0, content.Size), content.Size, content.File.ID)
	}
	return content.File, keep(content)
}

func (r *Reading) keepBytes(data []byte, content Content, keep Keep) (File, error) {
	content.File.ID, content.Size, content.Reader = r.BlobID(data), int64(len(data)), bytes.NewReader(data)
	if keep == nil {
		return content.File, nil
	}
	return content.File, keep(content)
}

// holds reports whether any file, in the work tree or not, has the bytes of an id.
func (r *Reading) holds(abs, id string) bool {
	info, err := os.Lstat(abs)
	if err != nil {
		return false
	}
	file, err := r.readFile(abs, info, Content{}, nil)
	return err == nil && file.ID == id
}
