// Package text makes strings from users and tools safe to show, and formats
// the figures that coco prints.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean removes escape sequences and control characters, keeping line breaks
// and tabs.
func Clean(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\x1b':
			size = escapeLength(s)
		case r == '\n' || r == '\t' || !isControl(r):
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// isControl includes the bidirectional overrides, which reorder a line on screen.
func isControl(r rune) bool {
	return unicode.IsControl(r) || (r >= 0x202a && r <= 0x202e) || (r >= 0x2066 && r <= 0x2069)
}

// escapeLength measures the CSI or OSC sequence that s starts with. Of any
// other sequence only the escape character itself is dropped.
func escapeLength(s string) int {
	switch {
	case strings.HasPrefix(s, "\x1b["):
		for i := 2; i < len(s) && s[i] >= ' ' && s[i] <= '~'; i++ {
			if s[i] >= '@' {
				return i + 1
			}
		}
	case strings.HasPrefix(s, "\x1b]"):
		if end := strings.IndexAny(s[2:], "\a\x1b\n"); end >= 0 && s[2+end] == '\a' {
			return end + 3
		} else if end >= 0 && strings.HasPrefix(s[2+end:], "\x1b\\") {
			return end + 4
		}
	}
	return 1
}

// Line is Clean with every run of white space folded into one space.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

// Path shows a file name on one line, quoted if it holds anything unprintable.
func Path(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, isControl) {
		return name
	}
	return strconv.Quote(name)
}

// Clip cuts s to at most limit characters, the last of them an ellipsis.
func Clip(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	return head(s, limit-1) + "…"
}

// ClipWords is Clip that keeps no part of a word: half a credential could no
// longer be recognised and masked.
func ClipWords(s string, limit int) string {
	clipped := Clip(s, limit)
	if clipped == s {
		return s
	}
	return wholeWordsOf(strings.TrimSuffix(clipped, "…"), strings.TrimRightFunc) + "…"
}

// ClipMiddle cuts s to at most limit characters and keeps both ends, where a
// long request has its subject and its conditions. It too cuts between words.
func ClipMiddle(s string, limit int) string {
	const gap = " […] "
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	room := max(limit-utf8.RuneCountInString(gap), 0)
	return strings.TrimRight(wholeWordsOf(head(s, room-room/3), strings.TrimRightFunc), " ") + gap +
		strings.TrimLeft(wholeWordsOf(tail(s, room/3), strings.TrimLeftFunc), " ")
}

// wholeWordsOf trims the word that a cut went through, unless it is longer than any credential.
func wholeWordsOf(part string, trim func(string, func(rune) bool) string) string {
	trimmed := trim(part, func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-')
	})
	if len(part)-len(trimmed) > 200 {
		return part
	}
	return trimmed
}

func head(s string, count int) string {
	for i := range s {
		if count <= 0 {
			return s[:i]
		}
		count--
	}
	return s
}

func tail(s string, count int) string {
	start := len(s)
	for ; count > 0 && start > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}
