package history

import (
	"fmt"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Undone is what an undo did.
type Undone struct {
	Rewritten
	// Steps are those selected, newest first. One with UndoneBy was reversed before.
	Steps []Listed
}

// Undo reverses steps, and keeps what was done since. On a conflict it changes nothing.
func (h *History) Undo(wanted Selection, dryRun bool) (Undone, error) {
	var undone Undone
	own := &Step{Author: Author{By: ByUndo}}
	var err error
	undone.Rewritten, err = h.rewrite(own, dryRun, func(p *plan) error {
		steps, err := h.pickToUndo(wanted)
		if err != nil {
			return err
		}
		undone.Steps = steps
		own.Summary = "coco undo " + steps[0].ID
		if wanted.Turn {
			own.Summary = "coco undo --turn " + steps[0].ID
		}
		for _, step := range steps {
			if step.UndoneBy != "" {
				continue
			}
			if err := h.reverse(p, step.Step, wanted); err != nil {
				return err
			}
			if !slices.ContainsFunc(step.Paths(), func(path string) bool { return !wanted.covers(path) }) {
				own.Undoes = append(own.Undoes, step.ID)
			}
			if step.From != step.To && step.From.Commit != h.tree.Head.Commit {
				p.done.Head = h.ifStillThere(step.From)
			}
		}
		return nil
	})
	return undone, err
}

func (h *History) pickToUndo(wanted Selection) ([]Listed, error) {
	steps, err := h.pick(wanted)
	if err != nil {
		return nil, err
	}
	// Dropping a stash changes no file; the step that made the stash did.
	if discard := steps[0].Discard; !wanted.Turn && discard != nil && discard.Undo != "" && discard.Undo != steps[0].ID {
		wanted.ID = discard.Undo
		return h.pick(wanted)
	}
	return steps, wanted.check(steps)
}

// check refuses paths that none of some steps changed.
func (s Selection) check(steps []Listed) error {
	for _, path := range s.Paths {
		one := Selection{Paths: []string{path}}
		if s.ID != "" && !slices.ContainsFunc(steps, func(step Listed) bool { return one.touches(step.Step) }) {
			return fmt.Errorf("step %s did not change %s; `coco history PATH` lists the steps that did", s.ID, text.Path(path))
		}
	}
	return nil
}

// reverse adds to a plan what takes one step back.
func (h *History) reverse(p *plan, step *Step, wanted Selection) error {
	var conflicts []string
	for _, change := range step.Files {
		path := string(change.Path)
		if !wanted.covers(path) {
			continue
		}
		now, planned := p.files[path]
		if !planned {
			now = h.tree.At(path)
		}
		version, clean, err := h.reverseFile(now, change)
		switch {
		case err != nil:
			return err
		case clean:
			p.files[path] = version
		case !isNobodysWork(change):
			conflicts = append(conflicts, path)
		}
	}
	if len(conflicts) > 0 {
		return fmt.Errorf("later edits to %s conflict with step %s, so nothing was changed; `coco diff %[2]s` shows the step, "+
			"`coco undo %[2]s PATH...` undoes it for other files, and `coco restore --before %[2]s PATH` replaces a file with what it was",
			text.Paths(conflicts, 10), step.ID)
	}
	for _, change := range step.Staging {
		if !wanted.covers(string(change.Path)) {
			continue
		}
		if err := h.reverseStaging(p, change); err != nil {
			return err
		}
	}
	for _, change := range step.Folders {
		info := h.disk().Lstat(string(change.Path))
		isAsLeft := (change.After == 0 && (info == nil || !info.IsDir())) || (info != nil && info.Mode().Perm() == change.After.Perm())
		if wanted.covers(string(change.Path)) && isAsLeft {
			p.folders = append(p.folders, change)
		}
	}
	return nil
}

// reverseFile takes a change out of a later version of its file.
func (h *History) reverseFile(now survey.Version, change survey.Change) (version survey.Version, clean bool, err error) {
	before, after := change.Before, change.After
	switch {
	case before.Same(now):
		return now, true, nil
	case after.Same(now), now.LeftOut != "":
		return before, true, nil // prepare names a file that cannot be saved first
	case before.LeftOut != "" && after.Exists() == now.Exists():
		return before, true, nil // and one that was never held
	}
	switch {
	case !now.Exists() && before.SameBytes(after):
		return now, true, nil
	case !now.Exists() || after.LeftOut != "":
		return now, false, nil
	case now.SameBytes(after):
		version, clean = before, true
	case now.SameBytes(before), before.SameBytes(after):
		version, clean = now, true
	case before.Exists() && after.Exists() && !slices.Contains([]git.Mode{now.Mode, before.Mode, after.Mode}, git.Symlink):
		version, clean, err = h.merge(string(change.Path), now, after, before)
	}
	if !clean || !version.Exists() || version.Mode == git.Symlink || now.Mode == git.Symlink {
		return version, clean, err
	}
	version.Mode, version.Perm = now.Mode, now.Perm
	if after.Exists() && now.Perm == after.Perm {
		version.Mode, version.Perm = before.Mode, before.Perm
	}
	return version, true, nil
}

// merge applies to ours what changed from base to theirs.
func (h *History) merge(path string, ours, base, theirs survey.Version) (survey.Version, bool, error) {
	var contents [3][]byte
	for i, version := range [...]survey.Version{ours, base, theirs} {
		found, err := h.resolve(versions{path: version})
		file, held := found.files[path]
		if err != nil || !held {
			return ours, false, err
		}
		if contents[i], err = h.content(file.ID); err != nil {
			return ours, false, err
		}
	}
	scratch, remove, err := h.scratch()
	if err != nil {
		return ours, false, err
	}
	defer remove()
	merged, clean, err := git.Merge(scratch, contents[0], contents[1], contents[2])
	if !clean {
		return ours, false, err
	}
	version := survey.Version{File: ours.File, Size: int64(len(merged)), Ignored: ours.Ignored}
	version.ID, err = h.store(merged)
	return version, true, err
}

// reverseStaging takes a change out of the index. Later staging that it cannot be merged with stays.
func (h *History) reverseStaging(p *plan, change survey.Restaging) error {
	path := string(change.Path)
	now, planned := p.staging[path]
	if !planned {
		now = p.stageAt(path)
	}
	if now == change.After || now == change.Before || h.abandoned {
		p.staging[path] = change.Before
		return nil
	}
	// With Base set, a version may come from the repository.
	staged := func(staging snapshot.Staging) survey.Version {
		entry := staging.Stages[0]
		return survey.Version{File: snapshot.File{Entry: entry}, Base: entry.ID, Size: h.blobs.Size(entry.ID)}
	}
	isText := func(staging snapshot.Staging) bool { return strings.HasPrefix(string(staging.Stages[0].Mode), "100") }
	if isText(now) && isText(change.After) && isText(change.Before) {
		merged, clean, err := h.merge(path, staged(now), staged(change.After), staged(change.Before))
		if err != nil {
			return err
		}
		if clean {
			now.Stages[0].ID = merged.ID
			p.staging[path] = now
			return nil
		}
	}
	if !slices.Contains(p.done.StagedSince, path) {
		p.done.StagedSince = append(p.done.StagedSince, path)
	}
	return nil
}

// ifStillThere is nil for a HEAD whose commit git no longer has, as nobody can go back to it.
func (h *History) ifStillThere(head git.Head) *git.Head {
	if _, err := h.repo.Recent(head.Commit, 1); err != nil {
		return nil
	}
	return &head
}
