package text

import (
	"hash/crc32"
	"strings"
	"unicode"
)

// Letters returns the runs of letters in a text, which leaves out what differs
// between two printings of one error: line numbers, counts, ports and times.
func Letters(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

// Fingerprint is equal for equal words.
func Fingerprint(words []string) uint32 { return crc32.ChecksumIEEE([]byte(strings.Join(words, " "))) }
