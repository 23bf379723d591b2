//go:build unix

package survey

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// dir is an open folder. Asking through it spares the system the path above each file.
type dir int

func openDir(abs string) (dir, error) {
	descriptor, err := unix.Open(abs, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return dir(descriptor), err
}

func (d dir) close() { _ = unix.Close(int(d)) }

func (d dir) own() stamp { return d.stamp(".") }

func (d dir) stamp(name string) stamp {
	var stat unix.Stat_t
	err := unix.Fstatat(int(d), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(int(d), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return stamp{}
	}
	mode := fs.FileMode(stat.Mode).Perm()
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	}
	return newStamp(stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), mode)
}
