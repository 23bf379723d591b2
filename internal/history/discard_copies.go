package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// madeCopy is what may hold a file that is then removed: an archive, or something outside the place, that the turn has made.
type madeCopy struct {
	path string
	// since are the steps from the newest back to the one that made it.
	since []*Step
}

func (q *inquiry) copiesOfTurn() (copies []madeCopy) {
	const maxCopies = 20
	steps := q.stepsOfTurn()
	for i, step := range steps {
		for _, change := range step.Files {
			isCandidate := change.After.LeftOut == madeOutside || kind.IsArchive(string(change.Path))
			if isCandidate && change.After.Exists() && len(copies) < maxCopies {
				copies = append(copies, madeCopy{q.pathOf(change.Path), steps[:i+1]})
			}
		}
	}
	return copies
}

// isCopiedTo reports whether a file lives on in a copy, or below it under the end of its own path.
func (q *inquiry) isCopiedTo(made madeCopy, change survey.Change) bool {
	info, err := os.Lstat(made.path)
	switch {
	case err != nil || change.Before.IsFolder() || made.path == q.pathOf(change.Path):
		return false
	case !info.IsDir() && kind.IsArchive(made.path):
		return info.Size() > 0 && made.packs(change.Path)
	case !info.IsDir():
		return q.isAt(change.Before, made.path)
	}
	for rest, found := string(change.Path), true; found; _, rest, found = strings.Cut(rest, "/") {
		if q.isAt(change.Before, filepath.Join(made.path, rest)) {
			return true
		}
	}
	return false
}

// packs reports whether an archive of an earlier step has a file as it was when it went.
// What one line both packs and removes, the line's own targets say.
func (made madeCopy) packs(file snapshot.Path) bool {
	if len(made.since) < 2 {
		return false
	}
	isChangedSince := slices.ContainsFunc(made.since[1:], func(step *Step) bool {
		_, isChanged := step.change(file)
		return isChanged
	})
	return !isChangedSince && made.since[len(made.since)-1].packed(file)
}

// packed goes by the command of a step that made an archive: it named the file or its folder, and left nothing out.
func (s *Step) packed(file snapshot.Path) bool {
	if text.ContainsAny(s.Summary, "--exclude", " -x ") {
		return false
	}
	return slices.ContainsFunc(strings.Fields(s.Summary), func(word string) bool {
		word = strings.TrimPrefix(strings.TrimRight(strings.Trim(word, `"';`), "/"), "./")
		return word != "" && word != "." && isBelowName(word, string(file))
	})
}
