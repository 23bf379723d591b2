package session

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"strings"

	"coco/internal/clock"
	"coco/internal/workspace"
)

const (
	sessionsDir = workspace.RunDir + "/sessions"
	stateSuffix = ".state"
	lockSuffix  = ".lock"
)

// Store holds the sessions of one work tree.
type Store struct {
	folder *workspace.Folder
}

// NewStore returns the store in coco's folder.
func NewStore(folder *workspace.Folder) Store { return Store{folder} }

// FileName names a file that belongs to a session and is pruned with it. The
// suffix starts with a dot.
func FileName(id, suffix string) string { return sessionsDir + "/" + Stem(id) + suffix }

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
	unlock, err := s.folder.Lock(FileName(id, lockSuffix))
	if err != nil {
		return err
	}
	defer unlock()
	err = s.update(id, change)
	if errors.Is(err, errCorrupt) {
		aside := FileName(id, ".damaged")
		if err := s.folder.Rename(FileName(id, stateSuffix), aside); err != nil {
			return err
		}
		s.folder.LogError(workspace.HookError{Time: clock.Now(), Hook: "session", Message: "damaged state was set aside as " + aside})
		err = s.update(id, change)
	}
	return err
}

func (s Store) update(id string, change func(*Record)) (err error) {
	name := FileName(id, stateSuffix)
	file, err := s.folder.OpenFile(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	body, current, err := readBody(file)
	state := &Record{ID: id}
	if err == nil && body != nil {
		state, err = decode(body)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.folder.Path(name), err)
	}
	change(state)
	if body, err = state.encode(); err != nil {
		return err
	}
	return writeBody(file, body, current)
}

// Load returns a session, or nil if none has that id or its state is damaged.
func (s Store) Load(id string) (*Record, error) { return s.load(Stem(id)) }

func (s Store) load(stem string) (*Record, error) {
	name := sessionsDir + "/" + stem
	state, err := s.read(name + stateSuffix)
	if errors.Is(err, errCorrupt) {
		// Readers take no lock, so they work in a read-only folder. What looked
		// damaged may have been two quick writes.
		if unlock, lockErr := s.folder.Lock(name + lockSuffix); lockErr == nil {
			state, err = s.read(name + stateSuffix)
			unlock()
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errCorrupt):
		return nil, nil
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("%s: %w", s.folder.Path(name+stateSuffix), err)
	}
	return state, err
}

func (s Store) read(name string) (*Record, error) {
	file, err := s.folder.OpenFile(name, os.O_RDONLY)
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
