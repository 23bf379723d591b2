package workspace

import (
	"fmt"
	"syscall"
)

// birthmark tells a folder from any other, and stays the same when it is renamed.
func birthmark(dir string) string {
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil {
		return dir
	}
	return fmt.Sprint(stat.Ino, stat.Birthtimespec.Nano())
}
