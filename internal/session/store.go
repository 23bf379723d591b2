package session

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"strings"
	"sync"

	"coco/internal/clock"
	"coco/internal/workspace"
)

const (
	sessionsDir = "sessions"
	stateSuffix = ".state"
	lockSuffix  = ".lock"
)

// ErrUnreadable is matched by the error for a session that may be there, but cannot be read.
var ErrUnreadable = errors.New("the session's state cannot be read")

// Store holds all the user's sessions, by id, as seen from one work tree.
type Store struct {
	ws  *workspace.Workspace
	key workspace.Key
	// open is called once. A process is short, so the folder is never closed.
	open func() (*workspace.Folder, error)
}

// NewStore returns the store, having moved into it what an earlier coco kept in the work tree.
func NewStore(ws *workspace.Workspace) Store {
	s := Store{ws, ws.Key(), sync.OnceValues(workspace.OpenState)}
	if hasVersion1(ws) || (ws.Linked() && hasVersion1(ws.Main())) {
		if err := s.Migrate(); err != nil {
			s.logError("earlier state was not all moved: " + err.Error())
		}
	}
	return s
}

// Folder is the state folder, in which FileName names a session's files.
func (s Store) Folder() (*workspace.Folder, error) { return s.open() }

// existingFolder is Folder for a reader, which makes nothing.
func (s Store) existingFolder() (*workspace.Folder, error) {
	dir, err := workspace.StateDir()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	return s.open()
}

// FileName names a file that belongs to a session and is pruned with it. The
// suffix starts with a dot.
func FileName(id, suffix string) string { return sessionsDir + "/" + Stem(id) + suffix }

// TreeFileName is the name in the state folder of a file in the work tree's share.
func (s Store) TreeFileName(name string) string { return s.key.Name() + "/" + name }

// Stem is a session id made safe to use in a file name.
func Stem(id string) string {
	unsafe := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' }
	if id != "" && len(id) <= 80 && !strings.ContainsFunc(id, unsafe) {
		return id
	}
	hash := fnv.New128a()
	hash.Write([]byte(id))
	return "+" + hex.EncodeToString(hash.Sum(nil))
}

// Update changes a session under its lock. A session that is not there yet, or
// is damaged, starts afresh. Other hooks wait meanwhile, so change must be quick.
func (s Store) Update(id string, change func(*Record)) error {
	state, err := s.Folder()
	if err != nil {
		return err
	}
	unlock, err := state.Lock(FileName(id, lockSuffix))
	if err != nil {
		return err
	}
	defer unlock()
	err = s.update(state, id, change)
	if errors.Is(err, errCorrupt) {
		aside := FileName(id, ".damaged")
		if err := state.Rename(FileName(id, stateSuffix), aside); err != nil {
			return err
		}
		s.logError("damaged state was set aside as " + state.Path(aside))
		err = s.update(state, id, change)
	}
	return err
}

func (s Store) logError(message string) {
	s.ws.LogError(workspace.HookError{Time: clock.Now(), Hook: "session", Message: message})
}

func (s Store) update(state *workspace.Folder, id string, change func(*Record)) (err error) {
	name := FileName(id, stateSuffix)
	file, err := state.OpenFile(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	body, current, err := readBody(file)
	record := &Record{ID: id}
	if err == nil && body != nil {
		record, err = decode(body)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", state.Path(name), err)
	}
	if body != nil {
		s.locate(record, "")
	}
	change(record)
	if err := s.keepIndexed(record); err != nil {
		s.logError("the session is not in the index: " + err.Error())
	}
	if body, err = record.encode(); err != nil {
		return err
	}
	return writeBody(file, body, current)
}

// locate corrects the Root of a session whose repository has moved, or that
// version 1 stored without one.
func (s Store) locate(record *Record, indexedAt string) {
	if record.Root != s.ws.Root && record.isIn(s.key) {
		record.Root = s.ws.Root
	}
	record.Root = cmp.Or(record.Root, indexedAt, s.ws.Root)
}

// Load returns a session, or nil if none has that id or its state is damaged.
func (s Store) Load(id string) (*Record, error) {
	var record *Record
	state, err := s.existingFolder()
	if err == nil {
		record, err = load(state, id)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errCorrupt):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	case record != nil:
		s.locate(record, "")
	}
	return record, nil
}

func load(state *workspace.Folder, id string) (*Record, error) {
	name := FileName(id, stateSuffix)
	record, err := read(state, name)
	if errors.Is(err, errCorrupt) {
		// Readers take no lock, so they work in a read-only folder. What looked
		// damaged may have been two quick writes.
		if unlock, lockErr := state.Lock(FileName(id, lockSuffix)); lockErr == nil {
			record, err = read(state, name)
			unlock()
		}
	}
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("%s: %w", state.Path(name), err)
	}
	return record, err
}

func read(folder *workspace.Folder, name string) (*Record, error) {
	file, err := folder.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	body, _, err := readBody(file)
	if err != nil || body == nil {
		return nil, err
	}
	return decode(body)
}
