package recovery

import (
	"coco/internal/git"
	"coco/internal/workspace"
)

// screenTracked finds the tracked files into which a key or a password has been typed since they were committed.
// A commit leaves them out, and a snapshot keeps their bytes in the state folder and not in git.
func (w *workTree) screenTracked(include Include) (skipped []Skipped, err error) {
	changes := make(map[string]git.Change, len(w.Changes))
	isNew := map[string]bool{}
	for _, change := range w.Changes {
		isNew[change.Path] = isNew[change.Path] || change.IsNew()
		changes[change.Path] = change
	}
	for _, path := range w.Dirty() {
		info := w.Lstat(path)
		if isNew[path] || info == nil || !info.Mode().IsRegular() || workspace.IsPrivate(path) || include.has(path) {
			continue
		}
		content, _ := readUpTo(w.site.Workspace.Abs(path), min(info.Size(), maxNewBytes)) // reading it for the snapshot names any fault
		change, isListed := changes[path]
		if !isListed { // git was told not to look at it
			change.Path, change.InHead = path, w.Indexed(path).Entry
		}
		kind, err := w.site.addedSecret(w.knownSecrets(), change, content)
		if err != nil {
			return nil, err
		}
		if kind != "" {
			skipped = append(skipped, Skipped{Path: path, Reason: "now seems to hold " + kind + ", so it is kept out of git", Includable: true, private: true})
		}
	}
	return skipped, nil
}
