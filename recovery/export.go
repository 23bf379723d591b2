package recovery

import (
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Export returns a snapshot's wanted files. Their bytes can be had while the
// scratch folder stands.
func (s Site) Export(id string, wanted func(path string) bool, scratch string) (export snapshot.Export, err error) {
	saved, err := s.findSnapshot(id)
	if err != nil {
		return export, err
	}
	st, err := s.load(saved)
	if err != nil {
		return export, err
	}
	reading, err := snapshot.Look(s.git(), snapshot.Options{})
	if err != nil {
		return export, err
	}
	files, leftOut := st.files(), skippedSet(st.skipped)
	maps.DeleteFunc(files, func(path string, file snapshot.File) bool {
		return !wanted(path) || file.Mode == git.Submodule || workspace.IsPrivate(path) || within(leftOut, path)
	})
	missing := slices.DeleteFunc(sortedKeys(leftOut), func(path string) bool { return !wanted(path) })
	source, err := s.contentOf(saved, st, files, sortedKeys(files), reading, scratch)
	return snapshot.Export{Files: files, Source: source, Missing: missing, Conventions: reading.Conventions}, err
}
