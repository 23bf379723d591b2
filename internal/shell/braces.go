package shell

import (
	"fmt"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// maxBraceWords bounds the words that one word's braces become.
const maxBraceWords = 4096

// withoutBraces turns a{b,c} into the parts of ab and of ac.
func withoutBraces(word *syntax.Word) [][]syntax.WordPart {
	split := *word // the parse is shared, and must not change
	if !syntax.SplitBraces(&split) {
		return [][]syntax.WordPart{word.Parts}
	}
	return multiplied(split.Parts)
}

func multiplied(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := choicesOf(part)
		if len(words)*len(choices) > maxBraceWords {
			choices = [][]syntax.WordPart{{&syntax.Lit{Value: unknown}}}
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, choice := range choices {
				longer = append(longer, slices.Concat(word, choice))
			}
		}
		words = longer
	}
	return words
}

func choicesOf(part syntax.WordPart) (choices [][]syntax.WordPart) {
	braces, isBraces := part.(*syntax.BraceExp)
	switch {
	case !isBraces:
		return [][]syntax.WordPart{{part}}
	case braces.Sequence:
		for _, item := range sequence(braces.Elems[0].Lit(), braces.Elems[1].Lit()) {
			choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: item}})
		}
	default:
		for _, element := range braces.Elems {
			choices = append(choices, multiplied(element.Parts)...)
		}
	}
	return choices
}

// sequence counts from one number or letter to another. It leaves no step out, and so may give too many.
func sequence(first, last string) (items []string) {
	from, fromErr := strconv.ParseInt(first, 10, 32)
	to, toErr := strconv.ParseInt(last, 10, 32)
	format := "%d"
	switch {
	case fromErr == nil && toErr == nil:
		if len(first) > 1 && first[0] == '0' {
			format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
		}
	case len(first) == 1 && len(last) == 1:
		from, to, format = int64(first[0]), int64(last[0]), "%c"
	default:
		return []string{unknown}
	}
	from, to = min(from, to), max(from, to)
	if to-from >= maxBraceWords {
		return []string{unknown}
	}
	for n := from; n <= to; n++ {
		items = append(items, fmt.Sprintf(format, n))
	}
	return items
}
