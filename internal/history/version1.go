package history

import (
	"path"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Version 1 knew only git work trees, and left out ignored folders. Its files are
// read as they are; the state is written anew at the next look, and a step never.

// upgrade fills in what a state of version 1 lacks. Its Rules stay empty, so the next look asks anew what is watched.
func (s *state) upgrade() {
	if s.Version == 1 && s.Repository != "" {
		s.Git = GitFolders{Own: s.Repository, Common: s.Repository}
	}
}

func (s *Step) upgrade() {
	if s.Version != 1 {
		return
	}
	s.Version, s.Order = formatVersion, s.Time.UnixNano()
	made := map[string]bool{}
	for i, change := range s.Files {
		s.Files[i].Incidental = isIncidental(change, nil)
		for folder := path.Dir(string(change.Path)); change.IsCreation() && folder != "." && folder != "/"; folder = path.Dir(folder) {
			made[folder] = true
		}
	}
	// It did not record new folders, and its undo removed those that it emptied.
	for folder := range made {
		if !slices.ContainsFunc(s.Folders, func(change survey.FolderChange) bool { return string(change.Path) == folder }) {
			s.Folders = append(s.Folders, survey.FolderChange{Path: snapshot.Path(folder), After: usualFolderMode})
		}
	}
}
