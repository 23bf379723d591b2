package recovery

import (
	"slices"

	"coco/internal/git"
)

// onlyMoved finds the skipped files that are committed ones under a new name.
// Leaving one out would turn a rename into a deletion.
func (s Site) onlyMoved(skipped []Skipped, status []git.Change) (map[string]bool, error) {
	gone, moved := map[string]bool{}, map[string]bool{}
	for _, change := range status {
		if (change.Staged == 'D' || change.Unstaged == 'D') && change.InHead.ID != "" && !change.Repository && len(skipped) > 0 && s.lstat(change.Path) == nil {
			gone[change.InHead.ID] = true
		}
	}
	sizes, err := s.git().Sizes(sortedKeys(gone))
	if err != nil || len(gone) == 0 {
		return nil, err
	}
	slices.Sort(sizes)
	left := skippedSet(skipped)
	var alike []string
	for _, change := range status {
		if !left[change.Path] {
			continue
		}
		if change.Unstaged == '.' {
			moved[change.Path] = gone[change.StagedID]
		} else if info := s.lstat(change.Path); info != nil && info.Mode().IsRegular() && !s.isUnreadable(change.Path) {
			if _, found := slices.BinarySearch(sizes, info.Size()); found {
				alike = append(alike, change.Path)
			}
		}
	}
	ids, err := s.git().HashFiles(alike, git.Hashing{})
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		moved[alike[i]] = gone[id]
	}
	return moved, nil
}
