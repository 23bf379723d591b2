//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// HasChangeTime is set where ChangeTime is one that no copy or move carries along.
const HasChangeTime = true

// FactsOf identifies a file.
func FactsOf(info fs.FileInfo) Facts {
	stat := info.Sys().(*syscall.Stat_t)
	return Facts{Inode: stat.Ino, Links: int(stat.Nlink)}
}

// IsOwn reports whether a file belongs to this user.
func IsOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() }

// IsCrossDevice recognises a link or a rename that failed because it leaves the disk.
func IsCrossDevice(err error) bool { return errors.Is(err, syscall.EXDEV) }

// Space is the free and the whole size of a folder's disk.
func Space(dir string) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return int64(stat.Bavail * uint64(stat.Bsize)), int64(stat.Blocks * uint64(stat.Bsize)), err
}

// SharedTemp is a folder outside the home that anyone can write, and that outlasts a restart.
func SharedTemp() string { return "/var/tmp" }

// isHeldOpen is never true here: a rename replaces a file whoever has it open.
func isHeldOpen(error) bool { return false }
