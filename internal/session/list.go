package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"coco/internal/workspace"
)

const (
	keptSessions = 50
	keptFor      = 30 * 24 * time.Hour
)

// List returns the readable sessions, last active first.
func (s Store) List(now time.Time) ([]*Record, error) {
	entries, err := s.folder.ReadDir(sessionsDir)
	if err != nil {
		return nil, err
	}
	var states []*Record
	written := map[*Record]time.Time{}
	for _, entry := range entries {
		stem, isState := strings.CutSuffix(entry.Name(), stateSuffix)
		if !isState {
			continue
		}
		state, _ := s.load(stem) // one unreadable session must not hide the rest
		if info, err := entry.Info(); err == nil && state != nil && !state.IsNew() {
			states, written[state] = append(states, state), info.ModTime()
		}
	}
	// A time in the future means that the clock has since been set back.
	active := func(state *Record) time.Time {
		if state.LastActive.After(now.Add(time.Minute)) {
			return time.Time{}
		}
		return state.LastActive
	}
	slices.SortFunc(states, func(a, b *Record) int {
		return cmp.Or(active(b).Compare(active(a)), written[b].Compare(written[a]))
	})
	return states, nil
}

// Find returns the session whose id is, or starts with, the given text.
func (s Store) Find(id string, now time.Time) (*Record, error) {
	if state, err := s.Load(id); state != nil || err != nil {
		return state, err
	}
	states, err := s.List(now)
	if err != nil {
		return nil, err
	}
	var known []string
	var matches []*Record
	for _, state := range states {
		known = append(known, state.ID)
		if strings.HasPrefix(state.ID, id) {
			matches = append(matches, state)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, fmt.Errorf("%d sessions start with %q; give more of the id", len(matches), id)
	case len(known) == 0:
		return nil, fmt.Errorf("no session %q in this work tree, nor any other; leave out --session", id)
	default:
		return nil, fmt.Errorf("no session %q in this work tree; the latest are %s", id, strings.Join(known[:min(len(known), 3)], ", "))
	}
}

// Prune removes old sessions, and drafts that a killed process left behind. It
// goes by the files' own times, and keeps the newest few however old they are.
func (s Store) Prune() error {
	entries, err := s.folder.ReadDir(sessionsDir)
	if err != nil {
		return err
	}
	written := map[string]time.Time{}
	for _, entry := range entries {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		if info, err := entry.Info(); err == nil && info.ModTime().After(written[stem]) {
			written[stem] = info.ModTime()
		}
	}
	newestFirst := slices.SortedFunc(maps.Keys(written), func(a, b string) int { return written[b].Compare(written[a]) })
	var failures []error
	for _, entry := range entries {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		rank := slices.Index(newestFirst, stem)
		if age := time.Since(written[stem]); (rank >= keptSessions && age > time.Hour) || (rank >= 5 && age > keptFor) {
			failures = append(failures, s.folder.Remove(sessionsDir+"/"+entry.Name()))
		}
	}
	return errors.Join(append(failures, s.pruneDrafts())...)
}

func (s Store) pruneDrafts() error {
	entries, err := s.folder.ReadDir(workspace.RunDir)
	for _, entry := range entries {
		if info, _ := entry.Info(); info != nil && strings.HasPrefix(entry.Name(), workspace.DraftPrefix) && time.Since(info.ModTime()) > time.Hour {
			err = errors.Join(err, s.folder.Remove(workspace.RunDir+"/"+entry.Name()))
		}
	}
	return err
}
