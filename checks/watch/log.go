package watch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"coco/internal/session"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

const (
	// newestFile names the session that the shared log shows. The log cannot say
	// so itself, because CocoPlus overwrites it.
	newestFile  = workspace.RunDir + "/watch-newest"
	ownLimit    = 256 << 10
	sharedLimit = 2 * ownLimit
	header      = "---\nblocking: false\nformat: 1\n---\n\n# CocoWatch session log\n\n"
)

// Log is one session's observations. They are kept in a private file, and the
// newest session's also in lifecycle/cocowatch-session.md, where CocoPlus may add its own.
//
// It takes no lock, since a hook must never wait for watch.
type Log struct {
	folder *workspace.Folder
	id     string
	own    string // the private file
}

// Log returns the session's log. Without a session there is still one.
func (s Site) Log() Log {
	if s.Session == nil {
		return logOf(s.Folder, "")
	}
	return logOf(s.Folder, s.Session.ID)
}

func logOf(folder *workspace.Folder, id string) Log {
	return Log{folder, id, session.FileName(id, ".watch")}
}

// MakeNewest gives the shared log to this session.
func (l Log) MakeNewest() error {
	var err error
	if before, known := l.newest(); known {
		err = before.adoptShared()
	}
	if failed := l.publish(); failed != nil {
		return errors.Join(err, failed) // it still holds the other session's lines
	}
	return errors.Join(err, l.folder.WriteFile(newestFile, []byte(strconv.Quote(l.id)+"\n")))
}

// Append adds an observation.
func (l Log) Append(seen Observation) error {
	line := seen.line()
	if _, err := l.exists(l.own); err != nil {
		return err
	}
	if err := l.folder.AppendLine(l.own, []byte(line), ownLimit); err != nil || !l.isNewest() {
		return err
	}
	var shared []byte
	found, err := l.exists(workspace.WatchLog)
	if found {
		shared, err = userfile.ReadBytes(l.folder.Path(workspace.WatchLog))
	}
	switch {
	case err != nil:
		return err
	case len(shared) > sharedLimit:
		return l.publish()
	case bytes.HasPrefix(shared, []byte(header)) && bytes.HasSuffix(shared, []byte("\n")):
		// Rotation would leave a file that git does not ignore.
		return l.folder.AppendLine(workspace.WatchLog, []byte(line), math.MaxInt64)
	}
	if err := l.adoptShared(); err != nil {
		return err
	}
	return l.publish()
}

// Apply stores what an event changed.
func (l Log) Apply(changes Changes) error {
	var err error
	if changes.restart {
		err = errors.Join(l.folder.Remove(l.own), l.folder.Remove(l.own+".1"))
		if l.isNewest() {
			err = errors.Join(err, l.publish())
		}
		err = errors.Join(err, l.MakeNewest())
	}
	if len(changes.revised) > 0 {
		err = errors.Join(err, l.revise(changes.revised))
	}
	for _, seen := range changes.added {
		err = errors.Join(err, l.Append(seen))
	}
	return err
}

func (l Log) revise(revisions []revision) error {
	adoptErr := l.adoptShared()
	content, err := l.content(l.own)
	if err != nil {
		return err
	}
	seen, _ := parseLog(content)
	if err := l.folder.WriteFile(l.own, []byte(format(revise(seen, revisions)))); err != nil || !l.isNewest() {
		return err
	}
	return errors.Join(adoptErr, l.publish())
}

// read returns the session's observations and the number of damaged lines. With
// an error it still returns what could be read.
func (l Log) read() (seen []Observation, damaged int, err error) {
	seen, damaged, err = l.readOwn()
	others, alsoDamaged, sharedErr := l.readOthers(seen)
	return append(seen, others...), damaged + alsoDamaged, errors.Join(err, sharedErr)
}

func (l Log) readOwn() (seen []Observation, damaged int, err error) {
	older, olderErr := l.content(l.own + ".1")
	newer, err := l.content(l.own)
	seen, damaged = parseLog(older + newer)
	return seen, damaged, errors.Join(olderErr, err)
}

// readOthers returns what the shared log holds for this session beyond own.
func (l Log) readOthers(own []Observation) (others []Observation, damaged int, err error) {
	if !l.isNewest() {
		return nil, 0, nil
	}
	content, err := l.content(workspace.WatchLog)
	shared, damaged := parseLog(content)
	known := map[string]int{}
	for _, seen := range own {
		known[seen.line()]++
	}
	return slices.DeleteFunc(shared, func(seen Observation) bool {
		line := seen.line()
		known[line]--
		return known[line] >= 0
	}), damaged, err
}

// adoptShared copies to the private file what others have added to the shared one.
func (l Log) adoptShared() error {
	own, _, err := l.readOwn()
	if err != nil {
		return err
	}
	others, _, err := l.readOthers(own)
	if len(others) == 0 {
		return err
	}
	return l.folder.AppendLine(l.own, []byte(strings.TrimSuffix(format(others), "\n")), ownLimit)
}

func (l Log) publish() error {
	own, _, _ := l.readOwn() // what cannot be read cannot be shown
	return l.folder.WriteFile(workspace.WatchLog, []byte(header+format(own)))
}

// newest returns the log that the shared one shows, if that is on record.
func (l Log) newest() (Log, bool) {
	content, _ := l.content(newestFile)
	id, err := strconv.Unquote(strings.TrimSpace(content))
	return logOf(l.folder, id), err == nil
}

func (l Log) isNewest() bool {
	newest, known := l.newest()
	return !known || newest.id == l.id
}

// content reads a log, or the end of one so long that it would delay a hook. A missing one is empty.
func (l Log) content(name string) (string, error) {
	if found, err := l.exists(name); !found {
		return "", err
	}
	content, _, err := userfile.Read(l.folder.Path(name))
	if excess := len(content) - sharedLimit; excess > 0 {
		_, content, _ = strings.Cut(content[excess:], "\n")
	}
	return content, err
}

// exists refuses a pipe, which would hang the hook, and a link to some other file.
func (l Log) exists(name string) (bool, error) {
	info, err := os.Lstat(l.folder.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err == nil && !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file; move it out of the way", l.folder.Path(name))
	}
	return err == nil, err
}
