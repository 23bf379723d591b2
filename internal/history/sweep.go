package history

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/snapshot"
)

func (s *Step) blobs() (ids []string) {
	for _, change := range s.Files {
		ids = append(ids, change.Before.ID, change.After.ID)
	}
	for _, change := range s.Staging {
		ids = append(ids, change.Before.Stages[0].ID, change.After.Stages[0].ID)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// presentBlobs lists what the last look, and the edits noted since, rely on.
func (h *History) presentBlobs() []string {
	_, ids, _ := h.tree.Staging(h.readIndex) // if the index is damaged, the next look stores them again
	for _, version := range h.tree.All() {
		if version.InCommit == "" {
			ids = append(ids, version.ID)
		}
	}
	for _, e := range h.notedEdits() {
		for _, file := range e.Files {
			ids = append(ids, file.File.ID)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// sweep deletes the expired steps and all that nothing refers to. The caller holds the lock.
func (v *inventory) sweep() error {
	first, last := v.state.First, v.state.Last
	if err := v.load(); err != nil || v.tree == nil {
		return err
	}
	needed := map[string]bool{}
	need := func(ids []string) {
		for _, id := range ids {
			needed[id] = true
		}
	}
	need(v.presentBlobs())
	for _, step := range v.steps[v.expired:] {
		need(step.blobs)
	}
	for step, err := range v.newestFirst(last + 1) {
		if err == nil {
			need(step.blobs())
		}
	}
	v.state.First = max(v.state.First, first+v.expired)
	v.state.Losses = slices.DeleteFunc(v.state.Losses, func(loss Loss) bool { return !v.state.hasStep(loss.Undo) })
	v.state.Bytes, v.state.Grown = v.bytes, 0
	if err := v.save(); err != nil {
		return err
	}
	isStale := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > time.Hour // a draft that a kill left behind
	}
	return cmp.Or(
		v.removeFrom(stepsDir, func(entry fs.DirEntry) bool { return !v.state.hasStep(entry.Name()) }),
		v.removeFrom(blobsDir, func(entry fs.DirEntry) bool {
			return !needed[entry.Name()] && (!strings.HasPrefix(entry.Name(), snapshot.DraftPrefix) || isStale(entry))
		}),
		v.removeFrom(scratchDir, isStale),
		v.removeFrom(".", func(entry fs.DirEntry) bool {
			return strings.HasPrefix(entry.Name(), "index-") && entry.Name() != v.tree.IndexName
		}),
	)
}

func (h *History) removeFrom(dir string, unwanted func(fs.DirEntry) bool) error {
	entries, err := h.folder.ReadDir(dir)
	for _, entry := range entries {
		if unwanted(entry) {
			err = cmp.Or(err, h.folder.Remove(dir+"/"+entry.Name()))
		}
	}
	return err
}

// Purge deletes the history.
func (h *History) Purge() error {
	// The state goes first, so that what a kill leaves behind is never taken for whole.
	err := h.exclusively(func() error {
		return cmp.Or(h.folder.Remove(stateFile), h.removeFrom(".", func(entry fs.DirEntry) bool { return entry.Name() != lockFile }))
	})
	h.folder.Close()
	return cmp.Or(err, os.RemoveAll(h.dir))
}
