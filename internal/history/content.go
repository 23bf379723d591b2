package history

import (
	"bytes"
	"os"
	"path"
	"strings"
	"unicode"

	"coco/internal/history/survey"
	"coco/internal/text"
)

// A larger file is compared by its id alone.
const maxComparedBytes = 1 << 20

// text returns a blob that the history holds, unless it is large or binary. No blob is empty text.
func (h *History) text(id string) (content []byte, ok bool) {
	if id == "" {
		return nil, true
	}
	if info, err := os.Lstat(h.blobs.path(id)); err != nil || info.Size() > maxComparedBytes {
		return nil, false
	}
	content, err := os.ReadFile(h.blobs.path(id))
	return content, err == nil && bytes.IndexByte(content, 0) < 0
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

func sameButForLineEnds(a, b []byte) bool {
	return bytes.Equal(bytes.ReplaceAll(a, []byte("\r\n"), []byte("\n")), bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")))
}

// isRewritten reports whether a change kept almost nothing of what a file had beyond some base.
func (h *History) isRewritten(change survey.Change, base string) bool {
	const leastKept = 0.2
	before, isText := h.text(change.Before.ID)
	after, stillText := h.text(change.After.ID)
	switch {
	case !isText || !stillText || change.Before.LeftOut != "" || change.After.LeftOut != "":
		return change.After.Size < change.Before.Size/4
	case bytes.HasPrefix(after, before), base == "" && sharedEnds(before, after) > len(before)/2:
		return false // as most edits show without counting words
	}
	committed, _ := h.text(base)
	old := wordsOf(committed)
	return wordsOf(before).minus(old).shareIn(wordsOf(after).minus(old)) < leastKept
}

// sharedEnds counts the bytes at the start and at the end that two texts have in common.
func sharedEnds(a, b []byte) int {
	shortest, start, end := min(len(a), len(b)), 0, 0
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// isHandWritten guesses from its name whether an ignored file is settings, keys or notes, which no build makes again.
func isHandWritten(file string) bool {
	const marks text.Words = "env envrc local secret secrets credentials config settings notes todo npmrc netrc vars tfvars tfstate properties"
	const endings text.Words = "md txt yml yaml toml ini conf cfg pem key crt p12 sh sql sqlite sqlite3 db"
	const caches text.Words = "cache venv egg"
	name := strings.ToLower(path.Base(file))
	return (marks.HasAny(nameParts(name)) || endings.Has(strings.TrimPrefix(path.Ext(name), "."))) && !looksLikeScratch(file) && !caches.HasAny(nameParts(file))
}

// looksLikeScratch recognises the names that people and agents give to what they mean to throw away.
func looksLikeScratch(file string) bool {
	const marks text.Words = "tmp temp scratch debug repro reproduce probe playground bak out"
	return marks.HasAny(nameParts(file)) || isLitter(file)
}

// isLitter recognises what programs leave behind, and nobody writes.
func isLitter(file string) bool {
	const endings text.Words = "log orig rej pid swp pyc o class prof lock lockb tsbuildinfo ds_store"
	const folders text.Words = "node_modules __pycache__ .venv venv .pytest_cache .next target dist"
	return endings.Has(strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))) || strings.HasSuffix(file, "-lock.json") ||
		folders.HasAny(strings.Split(file, "/"))
}

func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
