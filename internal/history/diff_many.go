package history

import (
	"cmp"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
)

// Calls lists what each id stands for: the steps of one call, in all places, or another author's
// step alone. The newest is first. It goes on past a
// damaged step, and returns its error too.
func (p *Project) Calls() (calls [][]Listed, damage error) {
	type key struct {
		group string
		by    Who
		call  int
	}
	places := map[key]int{}
	for step, err := range p.All() {
		if err != nil {
			damage = err
			continue
		}
		own := key{step.Group, step.By, step.Call}
		if at, isKnown := places[own]; isKnown && step.Group != "" && step.By != ByPerson {
			calls[at] = append(calls[at], step)
		} else {
			places[own], calls = len(calls), append(calls, []Listed{step})
		}
	}
	return slices.DeleteFunc(calls, func(steps []Listed) bool {
		return !slices.ContainsFunc(steps, func(step Listed) bool { return step.Counts() })
	}), damage
}

// EachDiff is DiffOf for many sets of steps, in a few runs of git. A set
// that cannot be read gets an empty Diff, and the first such error is returned at the end.
func (p *Project) EachDiff(sets [][]Listed, wanted Names, visit func(at int, diff Diff)) error {
	if len(sets) == 0 {
		return nil
	}
	p.learnSecrets(slices.Concat(sets...))
	for _, place := range p.Places() {
		place.readAhead(slices.Concat(sets...))
		defer func() { place.conversionsAhead = nil }()
	}
	scratch, remove, err := p.Home.scratch()
	if err != nil {
		return err
	}
	defer remove()
	var damage error
	diffs := make([]Diff, len(sets))
	read := func(at int) (before, after []git.PatchFile) {
		files, unshown, err := p.Contents(sets[at], wanted)
		diffs[at], damage = Diff{Steps: sets[at], Unshown: unshown}, cmp.Or(damage, err)
		return diffs[at].take(files)
	}
	err = git.Patches(scratch, len(sets), read, func(at int, patch string) {
		diff := diffs[at]
		diff.Patch = patch
		visit(at, diff)
	})
	return cmp.Or(err, damage)
}

// readAhead asks git once for what each small step would ask of it. A step of many files is worth a run of its own.
func (h *History) readAhead(steps []Listed) {
	const fewFiles = 20
	var ids []string
	unread := versions{}
	for _, step := range steps {
		if step.Place != h {
			continue
		}
		for _, change := range step.Files {
			for _, version := range [...]survey.Version{change.Before, change.After} {
				if version.InCommit != "" {
					unread[string(change.Path)] = version
				}
				if len(step.Files) <= fewFiles && (version.InCommit != "" || version.ID == version.Base) {
					ids = append(ids, version.ID)
				}
			}
		}
	}
	h.blobs.LiftLimits()
	_ = h.borrow(ids, maxShownBytes) // where the store cannot be written, each step asks for itself
	found := map[string]git.Conversion{}
	maps.Copy(found, h.conversions(unread))
	h.conversionsAhead = found
}
