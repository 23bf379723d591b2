package history

import (
	"slices"
	"strings"

	"coco/internal/git"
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
		now = p.indexed.Staging(name)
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
