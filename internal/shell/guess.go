package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// guess takes every word of a text that cannot be read for a file that is written.
func (r *reader) guess(line string, s *state) {
	at := func(separators string) []string {
		return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(separators, c) })
	}
	// A name in quotes may have spaces in it.
	for _, word := range slices.Concat(at("\"'\n"), at("\"'`\n\r\t ;|&<>(),=")) {
		r.survey.addIfPath(s.dir, touch{name: r.withVariables(strings.TrimSpace(word), s), use: Written, isPattern: true})
	}
}

// withVariables expands a leading ~, $NAME, ${NAME}, $env:NAME or %NAME%.
func (r *reader) withVariables(word string, s *state) string {
	word = strings.ReplaceAll(word, `\`, "/")
	first, _, _ := strings.Cut(word, "/")
	if !text.HasAnyPrefix(first, "~", "$", "%") {
		return word
	}
	name := strings.TrimPrefix(strings.Trim(first, "$%{}"), "env:")
	if name == "~" {
		name = "HOME"
	}
	if !syntax.ValidName(name) {
		return word
	}
	return cmp.Or(r.valueOf(name, s), first) + word[len(first):]
}
