package session

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/workspace"
)

const (
	keptFor = 30 * 24 * time.Hour
	// alwaysKept is how many of its latest sessions a work tree keeps however old they are.
	alwaysKept = 5
	// prunedMarker has the time of the last pruning.
	prunedMarker = "pruned"
	pruneEvery   = 24 * time.Hour
)

// TranscriptCache is the file in the state folder that holds what lists have read of transcripts.
const TranscriptCache = "transcripts.json"

// Prune removes old sessions, at most once a day. It goes by the files' own
// times. It looks at every session, so call it when nobody is waiting.
func (s Store) Prune() error {
	state, err := s.Folder()
	if err != nil {
		return err
	}
	if info, err := state.Stat(prunedMarker); err == nil && time.Since(info.ModTime()).Abs() < pruneEvery {
		return nil
	}
	if err := state.WriteFile(prunedMarker, nil); err != nil {
		return err
	}
	kept := map[string]bool{}
	for _, index := range indexesOf("")(state) {
		_, err := os.Stat(index.root)
		pruneShare(index.key, err != nil)
		if err != nil {
			continue
		}
		for _, entry := range index.entries[:min(len(index.entries), alwaysKept)] {
			kept[Stem(entry.id)] = true
		}
	}
	files, err := filesByStem(state)
	for stem, names := range files {
		isRecent := func(name string) bool {
			info, err := state.Stat(name)
			return err != nil || time.Since(info.ModTime()) < keptFor
		}
		if !kept[stem] && !slices.ContainsFunc(names, isRecent) {
			err = errors.Join(err, removeAll(state, names))
		}
	}
	return errors.Join(err, state.PruneDrafts())
}

// pruneShare clears old drafts from a work tree's share, and removes the share of one that is
// long gone. One that holds a folder stays: that is saved work, and its disk may only be unplugged.
func pruneShare(key workspace.Key, isGone bool) {
	share, err := workspace.OpenPrivate(key.Dir())
	if err != nil {
		return
	}
	_ = share.PruneDrafts() // the next pruning tries again
	entries, err := share.ReadDir(".")
	share.Close()
	isWorthKeeping := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return entry.Name() != workspace.ScratchDir && (err != nil || entry.IsDir() || time.Since(info.ModTime()) < keptFor)
	}
	if isGone && err == nil && !slices.ContainsFunc(entries, isWorthKeeping) {
		key.RemoveShare()
	}
}

// Purge removes this repository's share of the state folder, and the sessions
// that were last active in it.
func (s Store) Purge() error {
	state, err := s.existingFolder()
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	indexes := indexesOf(s.key.Repository)(state)
	indexed := map[string]bool{}
	for _, entry := range latestEntries(indexes, time.Time{}, maxIndexed*len(indexes)) {
		indexed[Stem(entry.id)] = true
	}
	files, err := filesByStem(state)
	for stem, names := range files {
		isOurs := indexed[stem]
		record, _ := read(state, sessionsDir+"/"+stem+stateSuffix)
		if record != nil && *indexedSection.Of(record) != "" {
			isOurs = slices.ContainsFunc(indexes, func(index index) bool { return record.isIn(index.key) })
		}
		if isOurs {
			err = errors.Join(err, removeAll(state, names))
		}
	}
	return errors.Join(err, state.Remove(TranscriptCache), os.RemoveAll(s.ws.RepositoryDir()))
}

// filesByStem groups the files of every session.
func filesByStem(state *workspace.Folder) (map[string][]string, error) {
	entries, err := state.ReadDir(sessionsDir)
	files := map[string][]string{}
	for _, entry := range entries {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		files[stem] = append(files[stem], sessionsDir+"/"+entry.Name())
	}
	return files, err
}

func removeAll(state *workspace.Folder, names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, state.Remove(name))
	}
	return err
}
