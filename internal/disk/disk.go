// Package disk has all that differs between systems in how files are known, held and replaced.
//
// Each system's file gives the same functions. Where a system cannot answer, the
// answer is zero or errors.ErrUnsupported, and the caller takes the safe way.
//
//	FactsOf, ChangeTime, Born   what a file is, whatever its name
//	Clone                       a copy that takes no time and no room
//	Exchange, RenameExclusive   renames that lose nothing to a race
//	Writers                     who has a file open for writing
//	Space, IsOwn, SharedTemp    the disk, and places on it
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Facts identify a file. Each is 0 where the system does not say.
type Facts struct {
	Inode uint64
	Links int
}

// IsSpecial recognises a pipe, socket or device. Windows calls a file irregular
// when a driver such as OneDrive's stands behind it, and that one holds work.
func IsSpecial(mode fs.FileMode) bool {
	return mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice|fs.ModeCharDevice) != 0
}

// Copy makes a private copy of a file under a new name, as a clone where the disk has them.
func Copy(from, to string) error {
	if Clone(from, to) == nil {
		return nil
	}
	return fillNew(from, to, func(source, target *os.File) error {
		_, err := io.Copy(target, source)
		return err
	})
}

// fillNew makes a private file from another, and leaves none if that fails.
func fillNew(from, to string, fill func(source, target *os.File) error) error {
	// A pipe that has just taken the file's place must not hang this.
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(source, target), target.Close()); err != nil {
		_ = os.Remove(to)
	}
	return err
}

// Rename is os.Rename, with the patience of WhenFree.
func Rename(from, to string) error { return WhenFree(func() error { return os.Rename(from, to) }) }

// WhenFree waits a little for a file that is open. On Windows a reader, a virus
// scanner or an indexer makes a rename fail for as long as it has the file.
func WhenFree(rename func() error) error {
	const longestPause = 128 * time.Millisecond // a quarter of a second in all
	err := rename()
	for pause := time.Millisecond; isHeldOpen(err) && pause <= longestPause; pause *= 2 {
		time.Sleep(pause)
		err = rename()
	}
	return err
}

// Spare is how much can be written to a folder before its disk is nearly full.
// A twentieth of the disk stays free, or 1 GiB if that is less.
func Spare(dir string) int64 {
	const maxReserve = 1 << 30
	free, total, err := Space(dir)
	if err != nil {
		return 0
	}
	return free - min(total/20, maxReserve)
}
