package history

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"coco/internal/secret"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Forgotten is what a Forget has let go of, or in a dry run would.
type Forgotten struct {
	Versions int
	Bytes    int64
	// KeptOut are the files that are still on the disk, and will not be held again.
	KeptOut []string
	// Shared are other files with the same bytes, for whose sake those stay.
	Shared []string
}

// Forget deletes for good what the selected call changed, or every version of the selected files.
func (p *Project) Forget(wanted Selection, dryRun bool) (all Forgotten, err error) {
	var steps []Listed
	if wanted.ID != "" {
		if _, steps, err = p.Pick(wanted); err != nil {
			return all, err
		}
	}
	for _, place := range p.Places() {
		f := forgetting{History: place, names: p.namesIn(place, wanted.Paths), ids: map[string]bool{}}
		for _, step := range steps {
			if step.Place == place {
				f.steps = append(f.steps, step.ID)
			}
		}
		if wanted.ID != "" && len(f.steps) == 0 {
			continue
		}
		if err := place.withoutWriters(lockPatience, func() error { return f.run(dryRun) }); err != nil {
			return all, err
		}
		all.Versions, all.Bytes = all.Versions+f.done.Versions, all.Bytes+f.done.Bytes
		for _, name := range f.done.KeptOut {
			all.KeptOut = append(all.KeptOut, place.NameFrom(p.Home, name))
		}
		for _, name := range f.done.Shared {
			all.Shared = append(all.Shared, place.NameFrom(p.Home, name))
		}
	}
	return all, nil
}

// forgetting is one place's part of a Forget. With no steps it is about all of them.
type forgetting struct {
	*History
	names Names
	steps []string
	ids   map[string]bool
	// needed are the blobs that the other steps and files name.
	needed map[string]bool
	done   Forgotten
}

func (f *forgetting) run(dryRun bool) error {
	if err := f.load(); err != nil || f.tree == nil {
		return err
	}
	f.needed = setOf(f.presentBlobs())
	selected, err := f.collect()
	if err != nil {
		return err
	}
	scale := f.blobs.Scale()
	for id := range f.needed {
		if !f.ids[id] {
			scale.Weigh(id)
		}
	}
	maps.DeleteFunc(f.ids, func(id string, _ bool) bool { return !f.blobs.Has(id) })
	for id := range f.ids {
		f.done.Versions, f.done.Bytes = f.done.Versions+1, f.done.Bytes+scale.Weigh(id)
	}
	if dryRun {
		return nil
	}
	for _, step := range selected {
		step.Summary, step.Prompt = secret.Mask(step.Summary), secret.Mask(step.Prompt)
		err = errors.Join(err, f.writeStep(step), f.dropCopyOf(step))
	}
	return errors.Join(err, f.drop())
}

// collect finds the blobs to forget, and returns the steps that are selected whole.
func (f *forgetting) collect() (selected []*Step, err error) {
	for step, err := range f.newestFirst(0) {
		if err != nil {
			return nil, err
		}
		maps.Copy(f.needed, setOf(step.blobs()))
		if len(f.steps) > 0 && !slices.Contains(f.steps, step.ID) {
			continue
		}
		if len(f.names) == 0 {
			selected = append(selected, step)
		}
		for _, change := range step.Files {
			f.take(change.Path, change.Before.ID, change.After.ID)
		}
		for _, change := range step.Staging {
			f.take(change.Path, change.Before.Stages[0].ID, change.After.Stages[0].ID)
		}
	}
	isKeptOut := func(name string) bool { return len(f.steps) == 0 && f.names.covers(name) }
	for name, version := range f.tree.All() {
		if isKeptOut(name) {
			f.take(snapshot.Path(name), version.ID, version.Staged)
		}
	}
	for name, version := range f.tree.All() {
		if !isKeptOut(name) && f.ids[version.ID] {
			delete(f.ids, version.ID)
			f.done.Shared = append(f.done.Shared, name)
		}
	}
	for _, name := range f.names {
		if len(f.steps) == 0 && name != "." && workspace.Exists(f.History.names.path(snapshot.Path(name))) {
			f.done.KeptOut = append(f.done.KeptOut, name)
		}
	}
	return selected, nil
}

func (f *forgetting) take(name snapshot.Path, ids ...string) {
	for _, id := range ids {
		if id != "" && f.names.covers(string(name)) {
			f.ids[id] = true
		}
	}
}

// dropCopyOf deletes the copy of a repository that a step deleted.
func (f *forgetting) dropCopyOf(step *Step) error {
	if !step.DeletedRepository || step.Unlinked.Key == "" || (f.ws.InGit() && f.key.Repository == step.Unlinked.Key) {
		return nil
	}
	return os.RemoveAll(copyOf(step.Unlinked.Key).Dir)
}

func (f *forgetting) drop() error {
	listed, _ := f.folder.ReadFile(forgottenFile) // mostly there is none
	for _, name := range f.done.KeptOut {
		listed = append(strconv.AppendQuote(listed, name), '\n')
	}
	if len(listed) > 0 {
		if err := f.folder.WriteFile(forgottenFile, listed); err != nil {
			return err
		}
	}
	dropped := f.dropped()
	for id := range f.ids {
		dropped[id] = true
		delete(f.needed, id)
	}
	f.state.Losses = slices.DeleteFunc(f.state.Losses, func(loss Loss) bool {
		isHeld := slices.ContainsFunc(loss.Files, func(file LostFile) bool { return !f.ids[file.ID] })
		return (slices.Contains(f.steps, loss.Step) && len(f.names) == 0) || (len(loss.Files) > 0 && !isHeld)
	})
	f.state.Bytes = max(f.state.Bytes-f.done.Bytes, 0)
	if err := cmp.Or(f.writeDropped(dropped), f.save()); err != nil {
		return err
	}
	for id := range f.ids {
		f.blobs.Remove(id)
	}
	return f.sweepBlobs(f.needed)
}

// OnlyCopies lists the discards that have not been undone, which a Purge would make final.
func (h *History) OnlyCopies() []Loss {
	last, _ := peek(h.dir)
	return last.Losses
}

// Purge deletes the history, and the copies of git's folder that no other needs.
func (h *History) Purge() error {
	last, _ := peek(h.dir)
	// The state goes first, so that what a kill leaves behind is never taken for whole.
	err := h.exclusively(func() error {
		return cmp.Or(h.folder.Remove(stateFile), h.removeFrom(".", func(entry fs.DirEntry) bool { return entry.Name() != lockFile }))
	})
	h.folder.Close()
	if err = cmp.Or(err, os.RemoveAll(h.dir)); err != nil {
		return err
	}
	others := allStored()
	for _, key := range last.Copies {
		if !slices.ContainsFunc(others, func(other stored) bool { return slices.Contains(other.Copies, key) }) {
			err = errors.Join(err, os.RemoveAll(copyOf(key).Dir))
		}
	}
	return err
}
