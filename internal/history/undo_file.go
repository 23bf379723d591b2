package history

import (
	"io"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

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
	case !now.Exists() && before.SameBytes(after):
		return now, true, nil
	case change.IsDeletion() && now.Committed:
		return h.overCheckout(string(change.Path), now, before)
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

// overCheckout is for a deleted file that git has written again since, as in a fresh clone. Its uncommitted work goes on top.
func (h *History) overCheckout(name string, now, before survey.Version) (survey.Version, bool, error) {
	switch {
	case now.Base == before.Base || now.ID == before.ID:
		return before, true, nil
	case before.Committed:
		return now, true, nil
	case before.Base == "" || before.Mode == git.Symlink || now.Mode == git.Symlink:
		return now, false, nil
	}
	base := survey.Version{File: snapshot.File{Entry: git.Entry{Mode: git.Regular, ID: before.Base}}, Base: before.Base}
	return h.merge(name, now, base, before)
}

// merge applies to ours what changed from base to theirs.
func (h *History) merge(name string, ours, base, theirs survey.Version) (survey.Version, bool, error) {
	const maxMergedBytes = 64 << 20
	var contents [3][]byte
	for i, version := range [...]survey.Version{ours, base, theirs} {
		found, err := h.resolve(versions{name: version})
		file, held := found.files[name]
		if err != nil || !held || version.Size > maxMergedBytes {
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
	version := survey.Version{File: ours.File, Size: int64(len(merged)), Inode: ours.Inode, Ignored: ours.Ignored}
	version.ID, err = h.blobs.PutBytes(h.state.Marks.Conventions, merged)
	return version, true, err
}

// reverseStaging takes a change out of the index. Later staging that it cannot be merged with stays.
func (p *plan) reverseStaging(change survey.Restaging) error {
	name := string(change.Path)
	now, planned := p.staging[name]
	if !planned {
		now = p.stageAt(name)
	}
	if now == change.After || now == change.Before || p.git.repository.exist() {
		p.staging[name] = change.Before
		return nil
	}
	// With Base set, a version may come from the repository.
	staged := func(staging snapshot.Staging) survey.Version {
		entry := staging.Stages[0]
		return survey.Version{File: snapshot.File{Entry: entry}, Base: entry.ID, Size: p.blobs.Size(entry.ID)}
	}
	isText := func(staging snapshot.Staging) bool { return strings.HasPrefix(string(staging.Stages[0].Mode), "100") }
	if isText(now) && isText(change.After) && isText(change.Before) {
		merged, clean, err := p.merge(name, staged(now), staged(change.After), staged(change.Before))
		if err != nil {
			return err
		}
		if clean {
			now.Stages[0].ID = merged.ID
			p.staging[name] = now
			return nil
		}
	}
	if !slices.Contains(p.done.StagedSince, name) {
		p.done.StagedSince = append(p.done.StagedSince, name)
	}
	return nil
}

// reverseDatabase puts back all the files of a database as they were together, if it still holds what the step
// left. Its files may well have changed: SQLite moves its log into the database when the last program closes it.
func (r reversal) reverseDatabase(step *Step, change survey.Change) (isClean bool, err error) {
	main := sqlite.Main(string(change.Path))
	var before, after, now []survey.Version
	for _, part := range sqlite.Parts(main) {
		present, err := r.planned(part)
		if err != nil {
			return false, err
		}
		one, isChanged := step.change(snapshot.Path(part))
		if isChanged && part < string(change.Path) && r.wanted.covers(part) {
			return true, nil // that one has decided for all
		}
		if !isChanged {
			if one.After, err = r.versionAfter(step, part); err != nil {
				return false, err
			}
			one.Before = one.After
		}
		before, after, now = append(before, one.Before), append(after, r.withKnownAfter(one, present).After), append(now, present)
	}
	isAsLeft := slices.EqualFunc(after, now, survey.Version.Same) || (!after[0].Exists() && !now[0].Exists())
	if !isAsLeft && before[0].LeftOut == "" && !r.holdSameRows(after, now) {
		return false, nil
	}
	for i, part := range sqlite.Parts(main) {
		r.files[part] = before[i]
		delete(r.optional, part)
	}
	return true, nil
}

// versionAfter is a file as it was just after a step that did not change it.
func (p *plan) versionAfter(step *Step, name string) (survey.Version, error) {
	version, err := p.present(name)
	for later, damage := range p.newestFirst(step.number() + 1) {
		if damage != nil {
			return version, damage
		}
		if change, isChanged := later.change(snapshot.Path(name)); isChanged {
			version = change.Before
		}
	}
	return version, err
}

// holdSameRows compares two states of a database, each given as its sqlite.Parts.
func (h *History) holdSameRows(a, b []survey.Version) bool {
	var contents [2]string
	for i, parts := range [...][]survey.Version{a, b} {
		file, err := h.blobs.Reader(parts[0].ID)
		if err != nil || parts[1].LeftOut != "" || parts[2].Size > 0 {
			return false
		}
		defer func() { _ = file.Close() }()
		var log io.Reader
		if reader, err := h.blobs.Reader(parts[1].ID); err == nil {
			defer func() { _ = reader.Close() }()
			log = reader
		}
		if contents[i], err = sqlite.Content(file, log); err != nil {
			return false
		}
	}
	return contents[0] == contents[1]
}
