package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"coco/internal/errand"
	"coco/internal/workspace"
)

// Each work tree has an index of the sessions that have been active in it, so
// that a list opens only those that it shows. The latest comes first:
//
//	coco-index 1 "<the work tree's path>"
//	<unix time> "<session id>"
const (
	indexFile   = "sessions.index"
	indexHeader = "coco-index 1 "
	maxIndexed  = 200
	// indexLag is how far an entry's time may fall behind. Only one event in
	// that long pays for the index.
	indexLag = 10 * time.Minute
)

// indexedSection says which index last took the session, and when.
const indexedSection Section[string] = "indexed"

type index struct {
	key     workspace.Key
	root    string
	entries []indexEntry
}

type indexEntry struct {
	id     string
	active time.Time
}

// readIndex never fails: a session that is missing returns to it while it is active.
func readIndex(state *workspace.Folder, key workspace.Key) index {
	found := index{key: key}
	content, _ := state.ReadFile(key.Name() + "/" + indexFile)
	header, rest, _ := strings.Cut(string(content), "\n")
	root, isIndex := strings.CutPrefix(header, indexHeader)
	if !isIndex {
		return found
	}
	found.root, _ = strconv.Unquote(root)
	for line := range strings.Lines(rest) {
		when, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, timeErr := strconv.ParseInt(when, 10, 64)
		id, idErr := strconv.Unquote(quoted)
		if timeErr == nil && idErr == nil {
			found.entries = append(found.entries, indexEntry{id, time.Unix(seconds, 0)})
		}
	}
	return found
}

// addToIndex puts sessions at the top of a work tree's index.
func addToIndex(ws *workspace.Workspace, added ...indexEntry) error {
	state, err := workspace.OpenState()
	if err != nil {
		return err
	}
	defer state.Close()
	share, err := ws.Private()
	if err != nil {
		return err
	}
	defer share.Close()
	unlock, err := share.Lock(indexFile + lockSuffix)
	if err != nil {
		return err
	}
	defer unlock()
	others := slices.DeleteFunc(readIndex(state, ws.Key()).entries, func(old indexEntry) bool {
		return slices.ContainsFunc(added, func(entry indexEntry) bool { return entry.id == old.id })
	})
	entries := slices.Concat(added, others)
	content := []byte(indexHeader + strconv.Quote(ws.Root) + "\n")
	for _, entry := range entries[:min(len(entries), maxIndexed)] {
		content = append(strconv.AppendInt(content, entry.active.Unix(), 10), ' ')
		content = append(strconv.AppendQuote(content, entry.id), '\n')
	}
	if err := share.WriteFile(indexFile, content); err != nil {
		return err
	}
	return errand.Allow(ws)
}

// ListIn has a session listed in another work tree than its own, in which it changes files.
func ListIn(ws *workspace.Workspace, id string, now time.Time) error {
	return addToIndex(ws, indexEntry{id, now})
}

// keepIndexed enters a session that is active in the store's work tree.
func (s Store) keepIndexed(record *Record) error {
	if record.Root != s.ws.Root || record.IsNew() {
		return nil
	}
	mark := fmt.Sprint(s.key.Name(), " ", record.LastActive.Truncate(indexLag).Unix(), " ", s.ws.Root)
	if *indexedSection.Of(record) == mark {
		return nil
	}
	if err := addToIndex(s.ws, indexEntry{record.ID, record.LastActive}); err != nil {
		return err
	}
	*indexedSection.Of(record) = mark
	return nil
}

// isIn reports whether the session was last active in the work tree with this key.
func (r *Record) isIn(key workspace.Key) bool {
	return strings.HasPrefix(*indexedSection.Of(r), key.Name()+" ")
}
