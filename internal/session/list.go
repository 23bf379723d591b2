package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/workspace"
)

// maxListed keeps the cost of a work tree's list the same however many sessions are stored.
const maxListed = 30

// List returns this work tree's latest sessions, last active first. Those of a
// removed worktree fall to the main checkout.
func (s Store) List(now time.Time) ([]*Record, error) {
	return s.list(s.treeIndexes, time.Time{}, maxListed, now)
}

// Live returns the sessions that may still be open in this work tree, last active first.
func (s Store) Live(now time.Time) ([]*Record, error) { return s.live(now, "") }

func (s Store) live(now time.Time, exceptID string) ([]*Record, error) {
	own := func(state *workspace.Folder) []index {
		found := readIndex(state, s.key)
		found.entries = slices.DeleteFunc(found.entries, func(entry indexEntry) bool { return entry.id == exceptID })
		return []index{found}
	}
	records, err := s.list(own, now.Add(-LiveFor), maxListed, now)
	return slices.DeleteFunc(records, func(record *Record) bool { return !record.IsLive(now) || record.Root != s.ws.Root }), err
}

// InRepository returns the sessions of this repository and all its worktrees
// that have been active since a time, last active first.
func (s Store) InRepository(since, now time.Time) ([]*Record, error) {
	return s.list(indexesOf(s.key.Repository), since, maxIndexed, now)
}

// OnMachine is InRepository for every repository and folder.
func (s Store) OnMachine(since, now time.Time) ([]*Record, error) {
	return s.list(indexesOf(""), since, maxIndexed, now)
}

func indexesOf(repository string) func(*workspace.Folder) []index {
	return func(state *workspace.Folder) []index {
		var indexes []index
		for _, key := range workspace.Keys(state, repository) {
			indexes = append(indexes, readIndex(state, key))
		}
		return indexes
	}
}

func (s Store) treeIndexes(state *workspace.Folder) []index {
	if !s.key.IsMain() {
		return []index{readIndex(state, s.key)}
	}
	return slices.DeleteFunc(indexesOf(s.key.Repository)(state), func(other index) bool {
		_, err := os.Lstat(filepath.Join(other.root, ".git"))
		return other.key != s.key && err == nil
	})
}

// listed is an index's entry, and then what its file holds.
type listed struct {
	indexEntry
	root    string
	record  *Record
	written time.Time
}

// list opens up to limit of the sessions in some indexes.
func (s Store) list(choose func(*workspace.Folder) []index, since time.Time, limit int, now time.Time) ([]*Record, error) {
	state, err := s.existingFolder()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var found []listed
	for _, entry := range latestEntries(choose(state), since, limit) {
		entry.record, _ = load(state, entry.id) // one unreadable session must not hide the rest
		info, err := state.Stat(FileName(entry.id, stateSuffix))
		if err == nil && entry.record != nil && !entry.record.IsNew() && !entry.record.LastActive.Before(since) {
			entry.written = info.ModTime()
			s.locate(entry.record, entry.root)
			found = append(found, entry)
		}
	}
	// A time in the future means that the clock has since been set back.
	active := func(record *Record) time.Time {
		if record.LastActive.After(now.Add(time.Minute)) {
			return time.Time{}
		}
		return record.LastActive
	}
	slices.SortStableFunc(found, func(a, b listed) int {
		return cmp.Or(active(b.record).Compare(active(a.record)), b.written.Compare(a.written))
	})
	records := make([]*Record, len(found))
	for i, entry := range found {
		records[i] = entry.record
	}
	return records, nil
}

// latestEntries merges indexes, and names each session once.
func latestEntries(indexes []index, since time.Time, limit int) []listed {
	var entries []listed
	for _, index := range indexes {
		for _, entry := range index.entries {
			if !entry.active.Add(indexLag).Before(since) {
				entries = append(entries, listed{indexEntry: entry, root: index.root})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b listed) int { return b.active.Compare(a.active) })
	seen := map[string]bool{}
	entries = slices.DeleteFunc(entries, func(entry listed) bool {
		repeated := seen[entry.id]
		seen[entry.id] = true
		return repeated
	})
	return entries[:min(len(entries), limit)]
}
