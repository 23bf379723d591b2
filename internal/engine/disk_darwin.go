package engine

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime is the inode's, which mv and cp -p cannot carry over from elsewhere.
func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}
