package history

import (
	"io"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/secret"
	"coco/internal/snapshot"
)

// A larger file is named, and not shown.
const maxShownBytes = 16 << 20

// Diff is what some steps changed.
type Diff struct {
	Steps []Listed
	Files []string
	Patch string
	// Unshown names the files whose content cannot be had, or may hold a secret and was not asked for.
	Unshown []snapshot.Failure

	contents []FileDiff
}

// FileDiff is one file before and after, named as the project's home would.
type FileDiff struct {
	Name          string
	Before, After git.PatchFile // with no Mode where there is no file

	// step is the newest of those compared in the file's place, and change has its versions.
	step   Listed
	change survey.Change
}

// Diff compares the files before and after the selected steps. Where it can, it
// leaves out what others did to the same files in between.
func (p *Project) Diff(wanted Selection) (Diff, error) {
	_, steps, err := p.Pick(wanted)
	if err != nil {
		return Diff{}, err
	}
	return p.DiffOf(steps, wanted.Paths)
}

// DiffOf is Diff for any steps, newest first.
func (p *Project) DiffOf(steps []Listed, wanted Names) (diff Diff, err error) {
	diff.Steps = steps
	if diff.contents, diff.Unshown, err = p.Contents(steps, wanted); err != nil || len(diff.contents) == 0 {
		return diff, err
	}
	before, after := diff.take(diff.contents)
	scratch, remove, err := p.Home.scratch()
	if err != nil {
		return diff, err
	}
	defer remove()
	diff.Patch, err = git.Patch(scratch, before, after)
	return diff, err
}

// take lists the files in the Diff, and returns their two sides.
func (d *Diff) take(files []FileDiff) (before, after []git.PatchFile) {
	for _, file := range files {
		d.Files = append(d.Files, file.Name)
		if file.Before.Mode != "" {
			before = append(before, file.Before)
		}
		if file.After.Mode != "" {
			after = append(after, file.After)
		}
	}
	return before, after
}

// Contents reads the two sides of what some steps changed. It is the one way to them for anything that is shown.
func (p *Project) Contents(steps []Listed, wanted Names) (files []FileDiff, unshown []snapshot.Failure, err error) {
	p.learnSecrets(steps)
	for _, place := range p.Places() {
		c := comparison{History: place, secrets: p.secrets, wanted: p.namesIn(place, wanted), before: versions{}, after: versions{}, hidden: map[string]snapshot.LeftOut{}}
		for _, step := range steps {
			if step.Place != place {
				continue
			}
			if c.newest.Step == nil {
				c.newest = step
			}
			if err := c.takeIn(step.Step); err != nil {
				return nil, nil, err
			}
		}
		read, err := c.read(p.Home)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, read...)
		for _, name := range slices.Sorted(maps.Keys(c.hidden)) {
			unshown = append(unshown, snapshot.Failure{Path: place.NameFrom(p.Home, name), Reason: string(c.hidden[name])})
		}
	}
	return files, unshown, nil
}

// comparison is one place's part of a diff.
type comparison struct {
	*History
	secrets       *secret.Known
	newest        Listed
	wanted        Names
	before, after versions
	hidden        map[string]snapshot.LeftOut
}

func (c comparison) takeIn(step *Step) error {
	c.blobs.LiftLimits()
	for _, change := range step.Files {
		name := string(change.Path)
		isAskedFor := c.wanted.spells(name)
		switch {
		case !c.wanted.covers(name), change.Incidental && !isAskedFor:
		case max(change.Before.Size, change.After.Size) > maxShownBytes:
			c.hidden[name] = "is too large to show"
		case change.IsIgnored() && !isAskedFor:
			c.hidden[name] = "is ignored, and may hold secrets; name it to see it"
		case IsOutside(name) && !isAskedFor:
			c.hidden[name] = "is outside the project, and may hold secrets; name it to see it"
		default:
			if err := c.extendBack(change); err != nil {
				return err
			}
		}
	}
	return nil
}

// extendBack takes an earlier change into a file's two sides.
func (c comparison) extendBack(change survey.Change) error {
	name := string(change.Path)
	later, seen := c.before[name]
	c.before[name] = change.Before
	if !seen {
		c.after[name] = change.After
		return nil
	}
	version, clean, err := c.reverseFile(later, change)
	if clean {
		c.before[name] = version
	}
	return err
}

func (c comparison) read(home *History) (files []FileDiff, err error) {
	for name := range c.after {
		if _, isHidden := c.hidden[name]; isHidden || c.before[name].Same(c.after[name]) {
			delete(c.before, name)
			delete(c.after, name)
		}
	}
	var sides [2]map[string]git.PatchFile
	for i, side := range [...]versions{c.before, c.after} {
		if sides[i], err = c.readSide(side, home); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.after)) {
		change := survey.Change{Path: snapshot.Path(name), Before: c.before[name], After: c.after[name]}
		file := FileDiff{c.NameFrom(home, name), sides[0][name], sides[1][name], c.newest, change}
		if c.hidden[name] == "" && !c.wanted.spells(name) && c.mayShowSecret(name, file) {
			c.hidden[name] = "seems to hold a secret; name it to see it"
		}
		if c.hidden[name] == "" {
			files = append(files, file)
		}
	}
	return files, nil
}

func (c comparison) readSide(side versions, home *History) (map[string]git.PatchFile, error) {
	found, err := c.resolve(side)
	if err != nil {
		return nil, err
	}
	maps.Copy(c.hidden, found.missing)
	var names, ids []string
	for name, file := range found.files {
		if file.Exists() {
			names, ids = append(names, name), append(ids, file.ID)
		}
	}
	files := map[string]git.PatchFile{}
	if len(ids) == 0 {
		return files, nil
	}
	return files, c.source()(ids, func(at int, content io.Reader) error {
		data, err := io.ReadAll(content)
		files[names[at]] = git.PatchFile{Path: nameInExport(c.NameFrom(home, names[at])), Mode: found.files[names[at]].Mode, Content: data}
		return err
	})
}
