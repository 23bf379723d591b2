package snapshot

import (
	"maps"
	"os"
	"slices"

	"coco/internal/git"
)

// Restage changes the real index at the given paths only, and runs none of the user's
// hooks. read is what was there when it was saved: a path that has been staged anew
// since is left, and returned. scratch is a folder for temporary files.
func Restage(repo git.Repo, changes, read map[string]Staging, scratch string) (late []Failure, err error) {
	if len(changes) == 0 {
		return nil, nil
	}
	entries, err := repo.IndexEntries()
	if err != nil {
		return nil, err
	}
	changes = maps.Clone(changes)
	for _, entry := range entries {
		wanted, changing := changes[entry.Path]
		was := read[entry.Path]
		isKnown := entry.Entry == was.Stages[entry.Stage] || entry.Entry == wanted.Stages[entry.Stage] || (was.Intent != "" && git.IsEmptyBlob(entry.ID))
		if changing && !isKnown {
			late = append(late, Failure{entry.Path, string(StagedMeanwhile)})
			delete(changes, entry.Path)
		}
	}
	return late, setIndex(repo.Unwatched(), changes, scratch)
}

func setIndex(repo git.Repo, changes map[string]Staging, scratch string) error {
	var entries []git.IndexEntry
	var assumed, skipped []string
	intents := map[string]git.Mode{}
	paths := slices.Sorted(maps.Keys(changes))
	for _, path := range paths {
		staging := changes[path]
		entries = append(entries, staging.Entries(path)...)
		if staging.Intent != "" {
			intents[path] = staging.Intent
		} else if staging.Stages[0].Mode == "" {
			continue // git flags neither a conflict nor nothing
		}
		if staging.AssumeUnchanged {
			assumed = append(assumed, path)
		}
		if staging.SkipWorktree {
			skipped = append(skipped, path)
		}
	}
	if err := repo.SetIndex(paths, entries); err != nil {
		return err
	}
	if len(intents) > 0 {
		standIns, err := os.MkdirTemp(scratch, "")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(standIns) }()
		if err := repo.IntendToAdd(intents, standIns); err != nil {
			return err
		}
	}
	return repo.Flag(assumed, skipped)
}
