package text

import (
	"strings"
	"unicode"
)

// IsDigit reports whether r is one of 0 to 9.
func IsDigit(r rune) bool { return r >= '0' && r <= '9' }

// IsWordPart reports whether r is a letter or a digit, in any script.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsUnspaced reports whether a letter's script puts no spaces between words.
func IsUnspaced(r rune) bool {
	const firstThai, longVowel = 0xe00, 'ー'
	return r >= firstThai && (r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// IsJoined reports whether a letter's script joins words, or their endings, with no space.
func IsJoined(r rune) bool { return IsUnspaced(r) || unicode.Is(unicode.Hangul, r) }

// Margin returns the spaces and tabs that a line starts with.
func Margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// LatinWords returns the runs of the letters a to z, in lower case.
func LatinWords(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r < 'a' || r > 'z' })
}

// Fold makes warn_threshold, warnThreshold and WARN-THRESHOLD one key.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}
