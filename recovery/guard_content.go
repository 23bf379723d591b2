package recovery

import (
	"bytes"
	"io"
	"slices"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/workspace"
)

// screenStaged adds the secrets that are staged, and are neither committed nor
// on the disk as they were staged.
func (w *workTree) screenStaged(include Include, skipped []Skipped) ([]Skipped, error) {
	places := make(map[string]int, len(skipped))
	for i, skip := range skipped {
		places[skip.Path] = i
	}
	stop := func(path, reason string) {
		if at, isSkipped := places[path]; isSkipped {
			skipped[at].secret = true
		} else {
			skipped = append(skipped, Skipped{Path: path, Reason: reason, Includable: true, secret: true, stagingOnly: true})
		}
	}
	var suspects []git.Change
	for _, change := range w.Changes {
		mode := change.InIndex[0].Mode
		_, isSkipped := places[change.Path]
		switch {
		case change.Staged == '.' || (change.Unstaged == '.' && !isSkipped) || (mode != git.Regular && mode != git.Executable):
		case workspace.IsPrivate(change.Path) || include.has(change.Path):
		case change.IsNew() && secret.InName(change.Path):
			stop(change.Path, namedLikeSecret)
		default:
			suspects = append(suspects, change)
		}
	}
	ids := make([]string, len(suspects))
	for i, change := range suspects {
		ids[i] = change.InIndex[0].ID
	}
	err := w.site.git().EachBlob(ids, func(i int, blob io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(blob, maxNewBytes))
		if err != nil {
			return err
		}
		kind, err := w.site.addedSecret(w.knownSecrets(), suspects[i], content)
		if kind != "" {
			stop(suspects[i].Path, "has a staged version that seems to hold "+kind)
		}
		return err
	})
	return skipped, err
}

// addedSecret names the kind of a secret that some content has, and no committed version of a file does. Mostly it is "".
func (s Site) addedSecret(known *secret.Known, file git.Change, content []byte) (kind string, err error) {
	if known.In(file.Path, content) == "" {
		return "", nil
	}
	ids := []string{file.InHead.ID}
	for _, side := range file.InIndex[1:] {
		ids = append(ids, side.ID)
	}
	var committed []byte // a partial clone may lack some
	err = s.git().EachBlob(slices.DeleteFunc(ids, func(id string) bool { return id == "" }), func(_ int, blob io.Reader) error {
		version, err := io.ReadAll(io.LimitReader(blob, maxNewBytes))
		committed = append(committed, version...)
		return err
	})
	return known.Added(file.Path, committed, content), err
}

// taskIn recognises a task file. It has the user's prompts, and inside the next one it would arrive as stale work.
func taskIn(content []byte) (reason string) {
	if !bytes.Contains(content, []byte(taskRefPrefix)) {
		return ""
	}
	if _, err := readTaskHeader(bytes.NewReader(content)); err == nil {
		return "is a task file, with your prompts"
	}
	return ""
}

func (w *workTree) secretIn(path string, content []byte) (reason string) {
	if kind := w.knownSecrets().In(path, content); kind != "" {
		return "seems to hold " + kind
	}
	return ""
}
