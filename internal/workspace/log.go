package workspace

import (
	"errors"
	"os"
)

// AppendLine adds one line to a log. A log that would pass limit bytes first
// becomes name.1, replacing the one before.
func (f *Folder) AppendLine(name string, line []byte, limit int64) error {
	line = append(line, '\n')
	full, err := f.appendWithin(name, line, limit)
	if !full {
		return err
	}
	// Under the lock, only the first of several writers still finds the log full.
	unlock, err := f.Lock(f.scratchDir() + "/rotate.lock")
	if err != nil {
		return err
	}
	defer unlock()
	if full, err = f.appendWithin(name, line, limit); !full {
		return err
	}
	if err := f.Rename(name, name+".1"); err != nil {
		return err
	}
	_, err = f.appendWithin(name, line, limit)
	return err
}

func (f *Folder) appendWithin(name string, line []byte, limit int64) (full bool, err error) {
	file, err := f.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	if info.Size() > 0 && info.Size()+int64(len(line)) > limit {
		return true, nil
	}
	written, err := file.Write(line)
	if err != nil && written > 0 {
		_ = file.Truncate(info.Size()) // a full disk must not leave half a line
	}
	return false, err
}
