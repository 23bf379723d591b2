package history

import (
	"bytes"
	"io"
	"os"
	"slices"
	"unicode"

	"coco/internal/history/store"
	"coco/internal/history/survey"
)

// A larger file is compared by its id alone.
const maxComparedBytes = store.MaxWholeBytes

// text returns a blob that the history holds, unless it is large or binary. No blob is empty text.
func (h *History) text(id string) (content []byte, ok bool) {
	if id == "" {
		return nil, true
	}
	if h.blobs.Size(id) > maxComparedBytes {
		return nil, false
	}
	content, err := os.ReadFile(h.blobs.Path(id))
	if err != nil || bytes.IndexByte(content, 0) >= 0 {
		return nil, false
	}
	return content, true
}

// startOf returns the first bytes of a blob, or none if it is not held.
func (h *History) startOf(id string) []byte {
	const startBytes = 4 << 10
	reader, err := h.blobs.Reader(id)
	if err != nil {
		return nil
	}
	defer func() { _ = reader.Close() }()
	start, _ := io.ReadAll(io.LimitReader(reader, startBytes)) // what it gives is enough to compare
	return start
}

// bag counts the lines or the words of a text, whatever their order.
type bag map[string]int

// linesOf ignores white space, which formatters and line endings change.
func linesOf(content []byte) bag {
	lines := bag{}
	for line := range bytes.Lines(content) {
		if squeezed := squeeze(line); len(squeezed) > 0 {
			lines[string(squeezed)]++
		}
	}
	return lines
}

func squeeze(content []byte) []byte { return bytes.Join(bytes.Fields(content), nil) }

func wordsOf(content []byte) bag {
	words := bag{}
	for word := range bytes.FieldsFuncSeq(bytes.ToLower(content), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[string(word)]++
	}
	return words
}

func (b bag) minus(other bag) bag {
	rest := bag{}
	for item, count := range b {
		if count > other[item] {
			rest[item] = count - other[item]
		}
	}
	return rest
}

func (b bag) add(other bag) {
	for item, count := range other {
		b[item] += count
	}
}

func (b bag) size() (size int) {
	for _, count := range b {
		size += count
	}
	return size
}

// shareIn is how much of the bag another holds, from 0 to 1.
func (b bag) shareIn(other bag) float64 {
	if len(b) == 0 {
		return 1
	}
	return 1 - float64(b.minus(other).size())/float64(b.size())
}

// areText reports whether some blobs can be compared by their words.
func (h *History) areText(ids ...string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool {
		_, isText := h.text(id)
		return !isText
	})
}

// added is what a blob has beyond a base. What is no text counts as empty.
func (h *History) added(split func([]byte) bag, base, id string) bag {
	old, _ := h.text(base)
	content, _ := h.text(id)
	return split(content).minus(split(old))
}

// keeps is the share of a version's uncommitted words or lines that another blob has too.
func (h *History) keeps(split func([]byte) bag, version survey.Version, other string) float64 {
	if !h.areText(version.ID, other) {
		return 0
	}
	return h.added(split, version.Base, version.ID).shareIn(h.added(split, version.Base, other))
}

// areAlike reports whether two blobs are the same text, once something is done to both.
func (h *History) areAlike(normalize func([]byte) []byte, a, b string) bool {
	one, isText := h.text(a)
	other, isTextToo := h.text(b)
	return a != "" && b != "" && isText && isTextToo && bytes.Equal(normalize(one), normalize(other))
}

// isRewritten reports whether a change kept almost nothing of what a file had beyond some base.
func (h *History) isRewritten(change survey.Change, base string) bool {
	const leastKept = 0.2
	before, isText := h.text(change.Before.ID)
	after, stillText := h.text(change.After.ID)
	start, end := sharedEnds(before, after)
	switch {
	case !isText || !stillText || change.Before.LeftOut != "" || change.After.LeftOut != "":
		return isGutted(change)
	case bytes.HasPrefix(after, before), base == "" && start+end > len(before)/2:
		return false // as most edits show without counting words
	}
	change.Before.Base = base
	return h.keeps(wordsOf, change.Before, change.After.ID) < leastKept
}

func isGutted(change survey.Change) bool { return change.After.Size < change.Before.Size/4 }

// sharedEnds counts the bytes at the start and at the end that two texts have in common.
func sharedEnds(a, b []byte) (start, end int) {
	shortest := min(len(a), len(b))
	const block = 128 // comparing these is many times faster than bytes
	for start+block <= shortest && bytes.Equal(a[start:start+block], b[start:start+block]) {
		start += block
	}
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end+block <= shortest && bytes.Equal(a[len(a)-end-block:len(a)-end], b[len(b)-end-block:len(b)-end]) {
		end += block
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}
