package snapshot

import (
	"errors"
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func inodeOf(info fs.FileInfo) (number, changed int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return int64(stat.Ino), stat.Ctimespec.Nano()
}

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

func isCrossDevice(err error) bool { return errors.Is(err, syscall.EXDEV) }
