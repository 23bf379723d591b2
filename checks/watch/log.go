package watch

import (
	"bytes"
	"cmp"
	"errors"
	"math"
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
	newestFile  = "watch-newest"
	ownLimit    = 256 << 10
	sharedLimit = 2 * ownLimit
	header      = "---\nblocking: false\nformat: 1\n---\n\n# CocoWatch session log\n\n"
)

// Log is one session's observations. They are kept in a private file, and the
// newest session's also in lifecycle/cocowatch-session.md, where CocoPlus may add its own.
//
// It takes no lock, since a hook must never wait for watch.
type Log struct {
	shared   *workspace.Folder // nil if there is no shared log
	sessions session.Store
	id       string
	own      string // the private file, in the state folder
}

// Log returns the session's log. Without a session there is still one.
func (s Site) Log() Log {
	log := Log{shared: s.Folder, sessions: s.Sessions}
	if s.Session == nil {
		return log.of("")
	}
	return log.of(s.Session.ID)
}

func (l Log) of(id string) Log {
	l.id, l.own = id, session.FileName(id, ".watch")
	if id == "" {
		l.own = l.sessions.TreeFileName(l.own)
	}
	return l
}

// MakeNewest gives the shared log to this session.
func (l Log) MakeNewest() error {
	if l.shared == nil {
		return nil
	}
	var err error
	if before, known := l.newest(); known {
		err = before.adoptShared()
	}
	if failed := l.publish(); failed != nil {
		return errors.Join(err, failed) // it still holds the other session's lines
	}
	return errors.Join(err, l.writePrivate(l.sessions.TreeFileName(newestFile), strconv.Quote(l.id)+"\n"))
}

// Append adds an observation.
func (l Log) Append(seen Observation) error {
	line := seen.line()
	ownErr := l.appendOwn(line)
	if !l.isNewest() {
		return ownErr
	}
	if ownErr != nil {
		return l.appendSharedOnly(line)
	}
	var shared []byte
	found, err := exists(l.shared, workspace.WatchLog)
	if found {
		shared, err = userfile.ReadBytes(l.shared.Path(workspace.WatchLog))
	}
	switch {
	case err != nil:
		return err
	case len(shared) > sharedLimit:
		return l.publish()
	case bytes.HasPrefix(shared, []byte(header)) && bytes.HasSuffix(shared, []byte("\n")):
		// Rotation would leave a file that git does not ignore.
		return l.shared.AppendLine(workspace.WatchLog, []byte(line), math.MaxInt64)
	}
	if err := l.adoptShared(); err != nil {
		return err
	}
	return l.publish()
}

// appendSharedOnly serves an agent's sandbox, where only the work tree can be
// written. The private file adopts the line later.
func (l Log) appendSharedOnly(line string) error {
	content, err := contentOf(l.shared, workspace.WatchLog)
	if err != nil {
		return err
	}
	return l.shared.WriteFile(workspace.WatchLog, []byte(strings.TrimSuffix(cmp.Or(content, header), "\n")+"\n"+line+"\n"))
}

// Apply stores what an event changed.
func (l Log) Apply(changes Changes) error {
	var err error
	if changes.restart {
		err = l.private(func(state *workspace.Folder) error { return errors.Join(state.Remove(l.own), state.Remove(l.own+".1")) })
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
	content, err := l.privateContent(l.own)
	if err != nil {
		return err
	}
	seen, _ := parseLog(content)
	if err := l.writePrivate(l.own, format(revise(seen, revisions))); err != nil || !l.isNewest() {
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
	older, olderErr := l.privateContent(l.own + ".1")
	newer, err := l.privateContent(l.own)
	seen, damaged = parseLog(older + newer)
	return seen, damaged, errors.Join(olderErr, err)
}

// readOthers returns what the shared log holds for this session beyond own.
func (l Log) readOthers(own []Observation) (others []Observation, damaged int, err error) {
	if !l.isNewest() {
		return nil, 0, nil
	}
	content, err := contentOf(l.shared, workspace.WatchLog)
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
	return l.appendOwn(strings.TrimSuffix(format(others), "\n"))
}

func (l Log) publish() error {
	own, _, _ := l.readOwn() // what cannot be read cannot be shown
	return l.shared.WriteFile(workspace.WatchLog, []byte(header+format(own)))
}

// newest returns the log that the shared one shows, if that is on record.
func (l Log) newest() (Log, bool) {
	content, _ := l.privateContent(l.sessions.TreeFileName(newestFile))
	id, err := strconv.Unquote(strings.TrimSpace(content))
	return l.of(id), err == nil
}

func (l Log) isNewest() bool {
	if l.shared == nil {
		return false
	}
	newest, known := l.newest()
	return !known || newest.id == l.id
}
