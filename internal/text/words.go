package text

import (
	"slices"
	"strings"
)

// Words is a list of words with spaces between. Unlike a map it costs nothing at start-up.
type Words string

// Has reports whether a word is in the list.
func (list Words) Has(word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; from++ {
		at := strings.Index(string(list[from:]), word)
		if at < 0 {
			return false
		}
		from += at
		if end := from + len(word); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}

// HasAny reports whether any of the words is.
func (list Words) HasAny(words []string) bool { return slices.ContainsFunc(words, list.Has) }
