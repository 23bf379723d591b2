package disk

import (
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ChangeTime is when a file's inode last changed.
func ChangeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}

// Born is when a file was made. A move keeps that time.
func Born(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(info.Sys().(*syscall.Stat_t).Birthtimespec.Unix())
}

// Clone gives a new name a file's content, and shares the blocks until either is written.
func Clone(from, to string) error { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) }

// Exchange swaps two files in one step.
func Exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// RenameExclusive is a rename that replaces nothing.
func RenameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// Writers names a program that has each of some files open for writing. Here it
// knows only those that hold a lock, as SQLite does.
func Writers(paths []string) map[string]string {
	writers := map[string]string{}
	for _, path := range paths {
		file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			continue
		}
		lock := unix.Flock_t{Type: unix.F_WRLCK}
		if unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK {
			writers[path] = "process " + strconv.Itoa(int(lock.Pid))
		}
		_ = file.Close()
	}
	return writers
}
