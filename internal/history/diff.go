package history

import (
	"io"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Diff is what some steps changed.
type Diff struct {
	Steps []Listed
	Files []string
	Patch string
	// Unshown names the files whose content cannot be had, or that are ignored and were not asked for.
	Unshown []snapshot.Failure
}

// Diff compares the files before and after the selected steps. Where it can, it
// leaves out what others did to the same files in between.
func (h *History) Diff(wanted Selection) (Diff, error) {
	steps, err := h.pick(wanted)
	if err == nil {
		err = wanted.check(steps)
	}
	if err != nil {
		return Diff{}, err
	}
	h.blobs.liftLimits()
	diff := Diff{Steps: steps}
	before, after := versions{}, versions{}
	hidden := map[string]snapshot.LeftOut{}
	for _, step := range steps {
		for _, change := range step.Files {
			path := string(change.Path)
			switch {
			case !wanted.covers(path), isNobodysWork(change) && !slices.Contains(wanted.Paths, path):
			case (change.Before.Ignored || change.After.Ignored) && !slices.Contains(wanted.Paths, path):
				hidden[path] = "is ignored, and may hold secrets; name it to see it"
			default:
				if err := h.extendBack(before, after, change); err != nil {
					return diff, err
				}
			}
		}
	}
	for path := range after {
		if before[path].Same(after[path]) {
			delete(before, path)
			delete(after, path)
		}
	}
	var sides [2]resolved
	for i, side := range [...]versions{before, after} {
		if sides[i], err = h.resolve(side); err != nil {
			return diff, err
		}
		maps.Copy(hidden, sides[i].missing)
	}
	for _, path := range slices.Sorted(maps.Keys(hidden)) {
		diff.Unshown = append(diff.Unshown, snapshot.Failure{Path: path, Reason: string(hidden[path])})
		delete(after, path)
	}
	diff.Files = slices.Sorted(maps.Keys(after))
	diff.Patch, err = h.patch(diff.Files, sides)
	return diff, err
}

// extendBack takes an earlier change into a file's two sides.
func (h *History) extendBack(before, after versions, change survey.Change) error {
	path := string(change.Path)
	later, seen := before[path]
	before[path] = change.Before
	if !seen {
		after[path] = change.After
		return nil
	}
	version, clean, err := h.reverseFile(later, change)
	if clean {
		before[path] = version
	}
	return err
}

func (h *History) patch(paths []string, sides [2]resolved) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	var files [2][]git.PatchFile
	for i, side := range sides {
		var ids []string
		for _, path := range paths {
			if file := side.files[path]; file.Exists() {
				files[i], ids = append(files[i], git.PatchFile{Path: path, Mode: file.Mode}), append(ids, file.ID)
			}
		}
		err := h.source()(ids, func(at int, content io.Reader) (err error) {
			files[i][at].Content, err = io.ReadAll(content)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	scratch, remove, err := h.scratch()
	if err != nil {
		return "", err
	}
	defer remove()
	return git.Patch(scratch, files[0], files[1])
}
