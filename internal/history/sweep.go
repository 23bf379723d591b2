package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const droppedFile = "dropped"

const wasDropped snapshot.LeftOut = "is no longer held: it was let go to stay within history.max_size, or by --forget"

// dropped are the ids of the blobs that were let go while a step still names them.
func (h *History) dropped() map[string]bool {
	listed, _ := h.folder.ReadFile(droppedFile) // mostly there is none
	return setOf(strings.Fields(string(listed)))
}

func (h *History) writeDropped(ids map[string]bool) error {
	if len(ids) == 0 {
		return h.folder.Remove(droppedFile)
	}
	return h.folder.WriteFile(droppedFile, []byte(strings.Join(slices.Sorted(maps.Keys(ids)), "\n")))
}

func (s *Step) blobs() (ids []string) {
	for _, change := range s.Files {
		ids = append(ids, change.Before.ID, change.After.ID)
	}
	for _, change := range s.Staging {
		ids = append(ids, change.Before.Stages[0].ID, change.After.Stages[0].ID)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// commits are those that undoing a step may need.
func (s *Step) commits() []string {
	ids := append([]string{s.From.Commit, s.To.Commit}, s.Unstashed...)
	for _, ref := range s.Refs {
		ids = append(ids, ref.Before)
	}
	return ids
}

// presentBlobs lists what the last look, and the edits noted since, rely on.
func (h *History) presentBlobs() []string {
	indexed, _ := h.tree.Indexed(h.readIndex) // if the index is damaged, the next look stores them again
	ids := append(indexed.StagedBlobs(), h.tree.Refs)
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

// withoutWriters runs work while nobody else can add to the history or change it.
func (h *History) withoutWriters(patience time.Duration, work func() error) error {
	return h.exclusively(func() error {
		ctx, cancel := context.WithTimeout(h.ctx, patience)
		defer cancel()
		unlock, err := h.folder.LockWithin(ctx, writersLock)
		if err != nil {
			return busyError{err}
		}
		defer unlock()
		return work()
	})
}

// sweepUnlessBusy leaves a history in which a first copy is under way to the next tidying.
func (v *inventory) sweepUnlessBusy() error {
	err := v.withoutWriters(100*time.Millisecond, v.sweep)
	if _, isBusy := errors.AsType[busyError](err); isBusy {
		return nil
	}
	return err
}

// sweep deletes the expired steps, the evicted blobs, and all that nothing refers to.
func (v *inventory) sweep() error {
	first, last := v.state.First, v.state.Last
	if err := v.load(); err != nil || v.tree == nil {
		return err
	}
	named, dropped := map[string]bool{}, v.dropped()
	for _, step := range v.steps[v.expired:] {
		maps.Copy(named, setOf(step.blobs))
	}
	needed := maps.Clone(named)
	for _, blob := range v.loose[:v.evicted] {
		delete(needed, blob.id)
		dropped[blob.id] = true
	}
	maps.Copy(needed, setOf(v.presentBlobs()))
	for step, err := range v.newestFirst(last + 1) { // taken since the inventory
		if err == nil {
			maps.Copy(needed, setOf(step.blobs()))
		}
	}
	maps.DeleteFunc(dropped, func(id string, _ bool) bool { return !named[id] && !needed[id] })
	v.state.First = max(v.state.First, first+v.expired)
	v.state.Losses = slices.DeleteFunc(v.state.Losses, func(loss Loss) bool {
		return !v.state.hasStep(loss.Undo) || slices.ContainsFunc(loss.Files, func(file LostFile) bool { return dropped[file.ID] && !needed[file.ID] })
	})
	v.state.Bytes, v.state.Grown = v.bytes, 0
	if err := cmp.Or(v.writeDropped(dropped), v.save()); err != nil {
		return err
	}
	return errors.Join(v.sweepBlobs(needed), v.sweepLeftovers())
}

// sweepBlobs waits while a hold has bytes in the store that no step names yet.
func (h *History) sweepBlobs(needed map[string]bool) error {
	for _, key := range namesAfter(h.folder, heldDir, "") {
		if _, err := h.folder.Stat(heldDir + "/" + key + "/" + outcomeFile); err == nil {
			return nil
		}
	}
	_, err := h.blobs.Sweep(needed)
	return err
}

func (h *History) sweepLeftovers() error {
	isStale := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && h.archive.Clock().Sub(info.ModTime()) > time.Hour // what a kill left behind
	}
	var err error
	for _, r := range h.reaches() {
		if _, failure := h.archive.findAt(r.root); errors.Is(failure, ErrNone) {
			err = errors.Join(err, h.folder.Remove(r.name()))
		}
	}
	return cmp.Or(
		err,
		h.removeFrom(stepsDir, func(entry fs.DirEntry) bool { return !h.state.hasStep(entry.Name()) }),
		h.removeFrom(scratchDir, isStale),
		h.removeFrom(heldDir, func(entry fs.DirEntry) bool { return h.readCall(entry.Name()) == nil && isStale(entry) }),
		h.removeFrom(".", func(entry fs.DirEntry) bool {
			return strings.HasPrefix(entry.Name(), "index-") && entry.Name() != h.tree.IndexName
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

// tidyCopies lets go of what the copies of git's folders hold for no step.
func tidyCopies(all []*inventory) (err error) {
	type use struct {
		live    *workspace.Workspace
		isWhole bool
		commits []string
	}
	uses := map[string]*use{}
	for _, one := range all {
		for _, key := range one.state.Copies {
			if uses[key] == nil {
				uses[key] = new(use)
			}
			u := uses[key]
			if one.ws.InGit() && one.key.Repository == key {
				u.live = one.ws
			}
			// A place with no repository still has files whose bytes only the copy has.
			u.isWhole = u.isWhole || !one.ws.InGit()
			for _, step := range one.steps[one.expired:] {
				u.isWhole = u.isWhole || step.repository == key
				u.commits = append(u.commits, step.commits...)
			}
		}
	}
	for key, u := range uses {
		switch {
		case !copyOf(key).Exists():
		case u.live != nil:
			err = errors.Join(err, copyOf(key).Prune(context.Background(), git.Open(u.live), u.commits))
		case !u.isWhole:
			err = errors.Join(err, os.RemoveAll(copyOf(key).Dir))
		}
	}
	return err
}
