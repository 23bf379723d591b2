package recall

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// hit is where a term stands in a text, in bytes.
type hit struct{ at, term int32 }

// finder looks for a query's terms. It has a buffer, so each goroutine needs its own.
type finder struct {
	*terms
	folded []byte
}

// in returns the terms that a text holds.
func (f *finder) in(s string) (found termSet) {
	f.fold(s)
	for index, wanted := range f.list {
		if f.next(s, wanted, 0) >= 0 {
			found |= 1 << index
		}
	}
	return found
}

// hits returns where the terms stand in a text, in order.
func (f *finder) hits(s string) (hits []hit) {
	const mostOfOne = 32
	f.fold(s)
	for index, wanted := range f.list {
		at := f.next(s, wanted, 0)
		for count := 0; at >= 0 && count < mostOfOne; count++ {
			hits = append(hits, hit{int32(at), int32(index)})
			at = f.next(s, wanted, at+len(wanted.text))
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return int(a.at - b.at) })
	return hits
}

// fold copies a text in lower case, with every letter where it was.
func (f *finder) fold(s string) {
	f.folded = append(f.folded[:0], s...)
	for at, b := range f.folded {
		if b-'A' < 26 {
			f.folded[at] = b + ('a' - 'A')
		}
	}
	if !f.foldsWide {
		return
	}
	for at, r := range s {
		if r <= unicode.MaxASCII {
			continue
		}
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(f.folded[at:], lower)
		}
	}
}

// next returns the term's first place from an offset on, in the text that was folded last, or -1.
func (f *finder) next(s string, wanted term, from int) int {
	for {
		distance := bytes.Index(f.folded[from:], []byte(wanted.text))
		if distance < 0 {
			return -1
		}
		from += distance
		if !wanted.isWord || (isBoundary(s, from) && endsWithin(s, from+len(wanted.text), wanted.ending)) {
			return from
		}
		from++
	}
}

func endsWithin(s string, at, letters int) bool {
	for ; !isBoundary(s, at); letters-- {
		if letters == 0 {
			return false
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		at += size
	}
	return true
}

// isBoundary reports whether a word begins or ends at an offset. So do the parts of a name:
//
//	|tide|Gauge|2|   |HTTP|Server|   |max|_|port|
func isBoundary(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, size := utf8.DecodeRuneInString(s[at:])
	switch {
	case !isInWord(before) || !isInWord(after):
		return true
	case text.IsJoined(before) || text.IsJoined(after):
		return true
	case text.IsDigit(before) != text.IsDigit(after):
		return true
	case unicode.IsUpper(after):
		following, _ := utf8.DecodeRuneInString(s[at+size:])
		return unicode.IsLower(before) || unicode.IsLower(following)
	default:
		return false
	}
}
