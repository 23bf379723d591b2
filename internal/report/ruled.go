package report

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// Ruled is a standing rule, and the files that it names and the agent has changed since.
// Whether that broke the rule is for the reader to say.
type Ruled struct {
	Rule  string   `json:"rule"`
	Turn  int      `json:"turn"`
	Files []string `json:"files"`
}

func ruledFiles(record *session.Record) []Ruled {
	ruled := []Ruled{}
	for _, rule := range record.Talk().Rules {
		if rule.Amends != "" {
			continue
		}
		entry, names := Ruled{Rule: secret.Shown(rule.Text), Turn: rule.Turn}, namesIn(rule.Text)
		for _, edit := range record.Ledger().Edits() {
			isNamed := slices.ContainsFunc(names, func(name string) bool { return covers(name, edit.Name) })
			if isNamed && edit.Count > 0 && edit.Turn >= rule.Turn {
				entry.Files = append(entry.Files, edit.Name)
			}
		}
		if len(entry.Files) > 0 {
			ruled = append(ruled, entry)
		}
	}
	return ruled
}

// namesIn picks the words of a rule that may stand for files. A plain word must be marked
// as one, or "always run the tests" would name a folder.
func namesIn(rule string) (names []string) {
	const markers text.Words = "folder folders directory directories dir package module file files"
	words := strings.FieldsFunc(rule, func(r rune) bool {
		isUnspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
		return isUnspaced || unicode.IsSpace(r) || strings.ContainsRune(",;()，。、", r)
	})
	for at, word := range words {
		name := strings.TrimLeft(strings.TrimRight(word, "`\"'.:!?"), "`\"'@")
		isMarked := at+1 < len(words) && markers.Has(strings.TrimRight(words[at+1], ".:!"))
		isPath := strings.ContainsAny(name, `./\*`) || strings.HasSuffix(name, "file")
		isCapitals := name == strings.ToUpper(name) // as README is
		if isMarked || isPath || isCapitals || strings.HasPrefix(word, "`") {
			names = append(names, strings.Trim(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/"))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, "./*") == "" })
}

// covers reports whether a name is the file's, or that of a folder above it, at any depth.
func covers(name, file string) bool {
	file = strings.TrimPrefix(file, "/")
	for _, pattern := range [...]string{"**/" + name, "**/" + name + "/**", "**/" + name + ".md"} {
		if matches, _ := doublestar.Match(pattern, file); matches {
			return true
		}
	}
	return false
}
