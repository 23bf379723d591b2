package recovery

import (
	"bytes"
	"io"
	"slices"
	"strings"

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
	inIndex, err := w.site.secretsIn(suspects, func(change git.Change) string { return change.InIndex[0].ID })
	if err != nil {
		return nil, err
	}
	suspects = slices.DeleteFunc(suspects, func(change git.Change) bool { return inIndex[change.Path] == "" })
	inHead, _ := w.site.secretsIn(suspects, func(change git.Change) string { return change.InHead.ID }) // a partial clone may lack some
	for _, change := range suspects {
		if inHead[change.Path] == "" {
			stop(change.Path, "has a staged version that "+inIndex[change.Path])
		}
	}
	return skipped, nil
}

// secretsIn reads one blob of each change, and returns what secretIn says of it.
func (s Site) secretsIn(changes []git.Change, blobOf func(git.Change) string) (map[string]string, error) {
	var paths, ids []string
	for _, change := range changes {
		if id := blobOf(change); id != "" {
			paths, ids = append(paths, change.Path), append(ids, id)
		}
	}
	reasons := map[string]string{}
	return reasons, s.git().EachBlob(ids, func(i int, blob io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(blob, maxFileBytes))
		reasons[paths[i]] = secretIn(content)
		return err
	})
}

func secretIn(content []byte) (reason string) {
	kind := secret.InContent(string(content))
	if kind == "" && bytes.Count(content, []byte{0}) > len(content)/3 {
		// Tokens are ASCII, which in UTF-16 only has zeros between.
		kind = secret.InContent(strings.ReplaceAll(string(content), "\x00", ""))
	}
	if kind == "" {
		return ""
	}
	return "seems to hold " + kind
}
