package workspace

import (
	"os"
	"path"
)

// MoveTo moves a regular file into another folder, and keeps its time. A kill
// leaves it whole in one place, or in both.
func (f *Folder) MoveTo(other *Folder, from, to string) error {
	// Looking through the folders proves that the paths stay inside them.
	info, err := f.Stat(from)
	if err != nil {
		return err
	}
	fileMode, dirMode := other.modes(to)
	if err := other.root.MkdirAll(path.Dir(to), dirMode); err != nil {
		return other.explain(to, err)
	}
	if os.Rename(f.Path(from), other.Path(to)) == nil {
		return other.explain(to, other.root.Chmod(to, fileMode))
	}
	// They are on different disks.
	data, err := f.ReadFile(from)
	if err != nil {
		return err
	}
	if err := other.WriteDurable(to, data); err != nil {
		return err
	}
	_ = other.root.Chtimes(to, info.ModTime(), info.ModTime())
	return f.Remove(from)
}
