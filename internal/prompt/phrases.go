package prompt

import (
	"strings"
	"unicode/utf8"

	"coco/internal/text"
)

// phrases is a list with bars between. It serves for several words, and for scripts that use no spaces.
type phrases string

func (list phrases) some(match func(phrase string) bool) bool {
	for phrase := range strings.SplitSeq(string(list), "|") {
		if match(phrase) {
			return true
		}
	}
	return false
}

// in reports whether the words hold one of the phrases.
func (list phrases) in(words []string) bool {
	line := strings.Join(words, " ")
	return list.some(func(phrase string) bool { return indexOf(line, phrase) >= 0 })
}

// indexOf is where a phrase first stands in a line as whole words, or -1.
func indexOf(line, phrase string) int {
	for from := 0; from < len(line); from++ {
		at := strings.Index(line[from:], phrase)
		if at < 0 {
			break
		}
		from += at
		if standsAt(line, phrase, from) {
			return from
		}
	}
	return -1
}

// open reports whether the words start with one of the phrases.
func (list phrases) open(words []string) bool {
	const longestPhrase = 6
	line := strings.Join(first(words, longestPhrase), " ")
	return list.some(func(phrase string) bool { return strings.HasPrefix(line, phrase) && standsAt(line, phrase, 0) })
}

// is reports whether the words are one of the phrases, and no more.
func (list phrases) is(words []string) bool {
	line := strings.Join(words, " ")
	return list.some(func(phrase string) bool { return phrase == line })
}

// standsAt reports whether a phrase found in a line is whole words. In a script that joins words or their endings any place will do.
func standsAt(line, phrase string, at int) bool {
	letter, _ := utf8.DecodeRuneInString(phrase)
	end := at + len(phrase)
	return text.IsJoined(letter) || ((at == 0 || line[at-1] == ' ') && (end == len(line) || line[end] == ' '))
}
