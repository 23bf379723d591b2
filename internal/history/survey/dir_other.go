//go:build !unix

package survey

import (
	"io/fs"
	"os"
	"path/filepath"
)

// dir is a folder's listing, which on Windows comes with every file's times.
type dir struct {
	abs   string
	infos map[string]fs.FileInfo
}

func openDir(abs string) (dir, error) {
	entries, err := os.ReadDir(abs)
	d := dir{abs, make(map[string]fs.FileInfo, len(entries))}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			d.infos[entry.Name()] = info
		}
	}
	return d, err
}

func (dir) close() {}

func (d dir) own() stamp {
	info, _ := os.Lstat(filepath.Clean(d.abs))
	return stampOf(info)
}

func (d dir) stamp(name string) stamp { return stampOf(d.infos[name]) }

func stampOf(info fs.FileInfo) stamp {
	if info == nil {
		return stamp{}
	}
	mode := info.Mode() & (fs.ModePerm | fs.ModeDir)
	if info.Mode()&fs.ModeSymlink != 0 {
		mode = fs.ModeSymlink
	}
	modified := info.ModTime().UnixNano()
	return newStamp(0, info.Size(), modified, modified, mode)
}
