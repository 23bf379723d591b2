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

// AnyIn reports whether one of the list's words is part of s.
func (list Words) AnyIn(s string) bool {
	for word := range strings.SplitSeq(string(list), " ") {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether one of the parts is in s.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// HasAnyPrefix reports whether s starts with one of the prefixes, none of which is empty.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
