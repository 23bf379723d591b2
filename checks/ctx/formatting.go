package ctx

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/filename"
	"coco/internal/git"
	"coco/internal/text"
)

// formattingSample bounds the files whose patch is read, as pre-commit has to be quick.
const formattingSample = 24

// formattingOnly says that a change is formatting only, or returns "". It tries
// one file first, which settles most changes at little cost.
func formattingOnly(repo git.Repo, commit string, change Change) string {
	files := slices.DeleteFunc(slices.Clone(change.paths), filename.IsDocument)
	sample := make([]string, min(len(files), formattingSample))
	for i := range sample {
		sample[i] = files[i*(len(files)-1)/max(len(sample)-1, 1)]
	}
	for _, paths := range [][]string{sample[:1], sample} {
		patch, err := repo.Patch(commit, paths, change.staged)
		if err != nil || !changesOnlyLayout(patch) {
			return ""
		}
	}
	if len(sample) < len(files) {
		return "the change is formatting only, going by " + text.Number(len(sample)) + " of its " + text.Count(len(files), "file")
	}
	return "the change is formatting only"
}

// changesOnlyLayout reports whether each hunk reads the same before and after,
// but for what formatters change: white space, quotes, commas and semicolons.
func changesOnlyLayout(patch string) bool {
	var before, after strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "diff "):
			if before.String() != after.String() {
				return false
			}
			before.Reset()
			after.Reset()
			inHunk = line[0] == '@'
		case !inHunk && strings.HasPrefix(line, "Binary files "):
			return false
		case inHunk && line[0] != '\\':
			tokens := strings.Map(withoutLayout, line[1:])
			if line[0] != '+' {
				before.WriteString(tokens)
			}
			if line[0] != '-' {
				after.WriteString(tokens)
			}
		}
	}
	return before.String() == after.String()
}

func withoutLayout(r rune) rune {
	switch {
	case unicode.IsSpace(r) || r == ',' || r == ';':
		return -1
	case r == '\'':
		return '"'
	}
	return r
}
