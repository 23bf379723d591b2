package prompt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// Resembles reports whether two prompts have much of their wording in common, in any language.
func Resembles(a, b string) bool {
	shared, most := sharedRuns(a, b)
	return shared >= 3 && 3*shared >= most
}

// Echoes reports whether two prompts have a long passage in common, as when one log is pasted twice.
func Echoes(a, b string) bool {
	shared, _ := sharedRuns(a, b)
	return shared >= 8
}

// sharedRuns also returns the most that they could share.
func sharedRuns(a, b string) (shared, most int) {
	these, others := wordRuns(a), wordRuns(b)
	for run := range these {
		if others[run] {
			shared++
		}
	}
	return shared, min(len(these), len(others))
}

// wordRuns is the set of three words in a row. A character is a word where the script uses no spaces.
func wordRuns(s string) map[[3]string]bool {
	var words []string
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && r != '/' } // a path is one word
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), isGap) {
		for word != "" {
			first, size := utf8.DecodeRuneInString(word)
			if !text.IsUnspaced(first) {
				size = strings.IndexFunc(word+"一", text.IsUnspaced)
			}
			words, word = append(words, word[:size]), word[size:]
		}
	}
	runs := map[[3]string]bool{}
	for i := 3; i <= len(words); i++ {
		runs[[3]string(words[i-3:i])] = true
	}
	return runs
}
