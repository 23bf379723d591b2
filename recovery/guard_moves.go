package recovery

import (
	"slices"

	"coco/internal/git"
)

// exceptMoved drops the skipped files that are committed ones under a new name.
// Leaving one out would turn a rename into a deletion.
func (w *workTree) exceptMoved(skipped []Skipped) ([]Skipped, error) {
	if len(skipped) == 0 {
		return nil, nil
	}
	gone := map[string]bool{}
	for _, change := range w.Changes {
		if isDeleted(change) && change.InHead.ID != "" && !change.Repository && w.Lstat(change.Path) == nil {
			gone[change.InHead.ID] = true
		}
	}
	if len(gone) == 0 {
		return skipped, nil
	}
	sizes, _ := w.site.git().Sizes(sortedKeys(gone)) // a partial clone may lack some
	slices.Sort(sizes)
	var alike []string
	for _, skip := range skipped {
		if info := w.Lstat(skip.Path); info != nil {
			if _, found := slices.BinarySearch(sizes, info.Size()); found {
				alike = append(alike, skip.Path)
			}
		}
	}
	files, err := w.Hash(alike)
	moved := map[string]bool{}
	for _, change := range w.Changes {
		stagedMoved := gone[change.InIndex[0].ID]
		moved[change.Path] = (change.Unstaged == '.' && stagedMoved) || (gone[files[change.Path].ID] && (change.Staged != 'A' || stagedMoved))
	}
	return slices.DeleteFunc(skipped, func(skip Skipped) bool {
		return moved[skip.Path] || (skip.stagingOnly && gone[w.Indexed(skip.Path).ID])
	}), err
}

func isDeleted(change git.Change) bool { return change.Staged == 'D' || change.Unstaged == 'D' }
