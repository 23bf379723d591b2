//go:build !linux && !darwin

package snapshot

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"
	"time"
)

// ChangeTime is when a file's content last changed, as this system says no more.
func ChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }

func exchange(_, _ string) error { return errors.ErrUnsupported }

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }

func isCrossDevice(err error) bool {
	const notSameDevice = syscall.Errno(17) // ERROR_NOT_SAME_DEVICE
	return errors.Is(err, syscall.EXDEV) || (runtime.GOOS == "windows" && errors.Is(err, notSameDevice))
}
