package text

import (
	"strings"
	"unicode/utf8"
)

// Wrap breaks a paragraph at spaces to fit a width. A `command` stays on one
// line, so that it can be copied.
func Wrap(paragraph string, width int) string {
	var words []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(words) - 1; last >= 0 && strings.Count(words[last], "`")%2 == 1 && len(words[last]) < width {
			words[last] += " " + word
		} else {
			words = append(words, piecesOf(word, width)...)
		}
	}
	var out strings.Builder
	column := 0
	for _, word := range words {
		size := Columns(word)
		if column > 0 && column+1+size > width {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += size
	}
	return out.String()
}

// piecesOf breaks up a run of wide characters, which has no spaces to break at. A long path stays whole.
func piecesOf(word string, width int) []string {
	var pieces []string
	for width > 1 && Columns(word) > max(width, utf8.RuneCountInString(word)) {
		piece := headColumns(word, width)
		pieces, word = append(pieces, piece), word[len(piece):]
	}
	return append(pieces, word)
}
