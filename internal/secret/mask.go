package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const masked = "[masked]"

// hint is a pattern good enough to mask by, where a false alarm costs one word.
type hint struct {
	pattern *regexp.Regexp // its first group is the secret
	// In prose, a word is only taken for a secret if it is this long and not just letters.
	shortest int
}

var hints = sync.OnceValue(func() []hint {
	const (
		password = `(?i)(?:password|passwd|passphrase|secret)`
		label    = `(?i)(?:password|passwd|passphrase|secret|token|api[_ -]?key|access[_-]?key|private[_-]?key|credentials?)(?:_key)?`
		word     = `(?: *[:=] *| is | )([^\s"'(),]*\d[^\s"'(),]*)`
	)
	return []hint{
		{regexp.MustCompile(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`), 0},
		{regexp.MustCompile(`://[^/\s:@]*:([^/\s@]+)@`), 0},
		{regexp.MustCompile(`(?i)\b(?:bearer|authorization: *(?:basic|token)) +([\w~+/-]*[\d._=-][\w.~+/=-]*[\w=])`), 12},
		{regexp.MustCompile(label + `["']? *(?:=|: ) *["']([^"'\n]{4,})["']`), 0},
		{regexp.MustCompile(label + `=([^\s"'$=][^\s"'&]{3,})`), 0},
		{regexp.MustCompile(`\bcurl\b[^\n]*? (?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"'$][^\s"']*)`), 0},
		{regexp.MustCompile(password + word), 7},
		{regexp.MustCompile(label + word), 12},
	}
})

// Mask replaces each credential in a text.
func Mask(text string) string {
	for _, known := range kinds() {
		if containsAny(text, known.markers) {
			text = hint{pattern: known.pattern()}.mask(text)
		}
	}
	if containsAny(strings.ToLower(text), "eyj :// curl bearer authorization pass secret token key credential") {
		for _, likely := range hints() {
			text = likely.mask(text)
		}
	}
	return text
}

func containsAny(text, words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(text, word) })
}

func (h hint) mask(text string) string {
	var out strings.Builder
	copied := 0
	for _, match := range h.pattern.FindAllStringSubmatchIndex(text, -1) {
		if match[3]-match[2] >= h.shortest {
			out.WriteString(text[copied:match[2]] + masked)
			copied = match[3]
		}
	}
	return out.String() + text[copied:]
}
