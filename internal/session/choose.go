package session

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound means that no stored session has an id.
var ErrNotFound = errors.New("no session")

// Find returns the session whose id is, or starts with, the given text. One of
// this repository comes before one from elsewhere.
func (s Store) Find(id string, now time.Time) (*Record, error) {
	if record, err := s.Load(id); record != nil || err != nil {
		return record, err
	}
	if state, err := s.existingFolder(); err == nil {
		for _, repository := range []string{s.key.Repository, ""} {
			matches := s.startingWith(id, indexesOf(repository)(state))
			if len(matches) > 1 {
				return nil, fmt.Errorf("%d sessions start with %q; give more of the id", len(matches), id)
			}
			if len(matches) == 1 {
				return matches[0], nil
			}
		}
	}
	return nil, s.notFound(id, now)
}

func (s Store) startingWith(prefix string, indexes []index) []*Record {
	var matches []*Record
	for _, entry := range latestEntries(indexes, time.Time{}, maxIndexed*len(indexes)) {
		if !strings.HasPrefix(entry.id, prefix) {
			continue
		}
		if record, _ := s.Load(entry.id); record != nil {
			matches = append(matches, record)
		}
	}
	return matches
}

func (s Store) notFound(id string, now time.Time) error {
	records, err := s.List(now)
	if err != nil {
		return err
	}
	if len(records) == 0 {
		return fmt.Errorf("%w %q in this work tree, nor any other; leave out --session", ErrNotFound, id)
	}
	var latest []string
	for _, record := range records[:min(len(records), 3)] {
		latest = append(latest, record.Name())
	}
	return fmt.Errorf("%w %q in this work tree; the latest are %s", ErrNotFound, id, strings.Join(latest, ", "))
}

// Choose returns a command's session: the one named, else the caller's own,
// else the one last active in this work tree. It is nil if there is none.
func (s Store) Choose(named, callerID string, now time.Time) (*Record, error) {
	if named != "" {
		return s.Find(named, now)
	}
	if callerID != "" {
		if record, err := s.Load(callerID); record != nil || err != nil {
			return record, err
		}
	}
	records, err := s.List(now)
	if len(records) == 0 {
		return nil, err
	}
	return records[0], nil
}
