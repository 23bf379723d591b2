package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// HasChangeTime is set where ChangeTime is one that no copy or move carries along.
const HasChangeTime = false

// FactsOf identifies a file. A listing on Windows says nothing of that.
func FactsOf(fs.FileInfo) Facts { return Facts{} }

// IsOwn reports whether a file belongs to this user. A folder's permissions travel with it here.
func IsOwn(fs.FileInfo) bool { return true }

// ChangeTime is when a file's content last changed, as a listing says no more.
func ChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }

// Born is when a file was made. A move keeps that time, and a copy does not.
func Born(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}

// Clone is not to be had on NTFS.
func Clone(_, _ string) error { return errors.ErrUnsupported }

// Exchange is not to be had.
func Exchange(_, _ string) error { return errors.ErrUnsupported }

// RenameExclusive is a rename that replaces nothing.
func RenameExclusive(from, to string) error {
	source, sourceErr := windows.UTF16PtrFromString(from)
	target, targetErr := windows.UTF16PtrFromString(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	return WhenFree(func() error { return windows.MoveFileEx(source, target, 0) })
}

// isHeldOpen knows the errors of a rename onto, or from, a file that is open without leave to delete it.
func isHeldOpen(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// IsCrossDevice recognises a link or a rename that failed because it leaves the disk.
func IsCrossDevice(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }

// Space is the free and the whole size of a folder's disk.
func Space(dir string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, 0, err
	}
	var available, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	return int64(available), int64(size), err
}

// SharedTemp is a folder outside the home that anyone can write, and that outlasts a restart.
func SharedTemp() string { return os.Getenv("ProgramData") }

// Writers names a program that has each of some files open for writing. Windows
// tells only that there is one, by refusing a reader who will not share with writers.
func Writers(paths []string) map[string]string {
	writers := map[string]string{}
	for _, path := range paths {
		name, err := windows.UTF16PtrFromString(path)
		if err != nil {
			continue
		}
		const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_DELETE
		handle, err := windows.CreateFile(name, windows.GENERIC_READ, sharing, nil, windows.OPEN_EXISTING, 0, 0)
		if err == nil {
			_ = windows.CloseHandle(handle)
		} else if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			writers[path] = "another program"
		}
	}
	return writers
}
