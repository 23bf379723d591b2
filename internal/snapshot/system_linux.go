package snapshot

import (
	"errors"
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func inodeOf(info fs.FileInfo) (number, changed int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return int64(stat.Ino), stat.Ctim.Nano()
}

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

func isCrossDevice(err error) bool { return errors.Is(err, syscall.EXDEV) }
