//go:build !linux && !darwin

package snapshot

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"
)

func inodeOf(info fs.FileInfo) (number, changed int64) { return 0, info.ModTime().UnixNano() }

func exchange(_, _ string) error { return errors.ErrUnsupported }

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }

func isCrossDevice(err error) bool {
	const notSameDevice = syscall.Errno(17) // ERROR_NOT_SAME_DEVICE
	return errors.Is(err, syscall.EXDEV) || (runtime.GOOS == "windows" && errors.Is(err, notSameDevice))
}
