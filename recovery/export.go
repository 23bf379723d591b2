package recovery

import (
	"io"
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// SnapshotFiles hands keep the exact bytes of a snapshot's wanted files, and
// returns them by path. missing names the wanted ones that the snapshot left
// out, or whose content is lost.
func (s Site) SnapshotFiles(id string, wanted func(path string) bool, keep snapshot.Keep) (files map[string]snapshot.File, missing []string, err error) {
	saved, err := s.findSnapshot(id)
	if err != nil {
		return nil, nil, err
	}
	st, err := s.load(saved)
	if err != nil {
		return nil, nil, err
	}
	reading, err := snapshot.Look(s.git(), snapshot.Options{})
	if err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "coco-")
	if err != nil {
		return nil, nil, err
	}
	defer removeScratch(scratch)
	all, leftOut := st.files(), skippedSet(st.skipped)
	paths := slices.DeleteFunc(sortedKeys(all), func(path string) bool {
		return !wanted(path) || all[path].Mode == git.Submodule || workspace.IsPrivate(path) || within(leftOut, path)
	})
	source, err := s.contentOf(saved, st, all, paths, reading, scratch)
	if err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(paths))
	for i, path := range paths {
		ids[i] = all[path].ID
	}
	files = map[string]snapshot.File{}
	err = source(ids, func(i int, content io.Reader) error {
		isWhole, err := reading.Relay(content, paths[i], all[paths[i]], scratch, keep)
		if isWhole {
			files[paths[i]] = all[paths[i]]
		}
		return err
	})
	missing = slices.DeleteFunc(append(paths, sortedKeys(leftOut)...), func(path string) bool { return !wanted(path) || files[path].Exists() })
	return files, distinct(missing), err
}
