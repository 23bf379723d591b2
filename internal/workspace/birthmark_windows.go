package workspace

import (
	"fmt"
	"syscall"
)

// birthmark tells a folder from any other, and stays the same when it is renamed.
func birthmark(dir string) string {
	handle, err := syscall.Open(dir, syscall.O_RDONLY, 0)
	if err != nil {
		return dir
	}
	defer func() { _ = syscall.Close(handle) }()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(handle, &info); err != nil {
		return dir
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}
