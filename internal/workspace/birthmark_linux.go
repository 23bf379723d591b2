package workspace

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// birthmark tells a folder from any other, and stays the same when it is renamed.
// An inode is soon reused, so the time of birth goes with it. The device is
// left out because its number can change at a reboot.
func birthmark(dir string) string {
	var stat unix.Statx_t
	if err := unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat); err != nil {
		return dir
	}
	if stat.Mask&unix.STATX_BTIME == 0 {
		return fmt.Sprint(stat.Ino, " ", dir)
	}
	return fmt.Sprint(stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
