package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ChangeTime is when a file's inode last changed.
func ChangeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix())
}

// Born is when a file was made. A move keeps that time, and a copy does not.
func Born(path string) time.Time {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}

// Clone gives a new name a file's content, and shares the blocks until either is written.
func Clone(from, to string) error {
	return fillNew(from, to, func(source, target *os.File) error { return unix.IoctlFileClone(int(target.Fd()), int(source.Fd())) })
}

// Exchange swaps two files in one step.
func Exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// RenameExclusive is a rename that replaces nothing.
func RenameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// Writers names a program that has each of some files open for writing, if there is one.
func Writers(paths []string) map[string]string {
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	writers := map[string]string{}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		path, _ := os.Readlink(descriptor)
		if !wanted[path] {
			continue
		}
		// The link's own mode says how the file was opened.
		if link, err := os.Lstat(descriptor); err != nil || link.Mode()&0o200 == 0 {
			continue
		}
		process := filepath.Dir(filepath.Dir(descriptor))
		name, _ := os.ReadFile(filepath.Join(process, "comm"))
		writers[path] = strings.TrimSpace(string(name)) + " (process " + filepath.Base(process) + ")"
	}
	return writers
}
