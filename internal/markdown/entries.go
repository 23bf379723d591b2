package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// Entry is one top-level item of a section, with its wrapped lines and
// sub-items joined.
type Entry struct {
	Text string
	Line int // of its first line, from 1
}

// Entries returns the section's list items and table rows or, if it has neither,
// its paragraphs. Placeholders such as "- none" are left out.
func (s Section) Entries() []Entry {
	items, paragraphs := s.Blocks()
	if len(items) == 0 {
		items = slices.DeleteFunc(paragraphs, func(paragraph Entry) bool { return strings.HasSuffix(paragraph.Text, ":") }) // an introduction
	}
	return slices.DeleteFunc(items, func(entry Entry) bool { return IsPlaceholder(entry.Text) })
}

// Blocks returns the list items and table rows apart from the paragraphs.
func (s Section) Blocks() (items, paragraphs []Entry) {
	var open *[]Entry // the list whose last entry is being read
	var words []string
	begin := func(list *[]Entry, i int, first string) {
		if open != nil {
			(*open)[len(*open)-1].Text = strings.Join(words, " ")
		}
		open, words = list, strings.Fields(first)
		if list != nil {
			*list = append(*list, Entry{Line: s.First + i + 1})
		}
	}
	top, afterGap := 0, true
	for i, line := range s.Lines {
		content := strings.TrimSpace(line)
		item, isItem := CutMarker(content)
		nested := open == &items && indentOf(line) >= top+2
		switch {
		case content == "":
		case nested:
			words = append(words, strings.Fields(content)...)
		case IsRule(content) || content[0] == '>' || isTableRule(content):
			begin(nil, i, "")
		case isItem:
			top = indentOf(line)
			begin(&items, i, item)
		case content[0] == '|' && i+1 < len(s.Lines) && isTableRule(s.Lines[i+1]):
		case content[0] == '|':
			begin(&items, i, tableRow(content))
		case afterGap || open == nil:
			begin(&paragraphs, i, content)
		default:
			words = append(words, strings.Fields(content)...)
		}
		afterGap = content == ""
	}
	begin(nil, 0, "")
	return items, paragraphs
}

// CutMarker removes a bullet or a number, and a check box, from a trimmed line.
func CutMarker(line string) (item string, isItem bool) {
	first, size := utf8.DecodeRuneInString(line)
	if !strings.ContainsRune("-*+•◦▪‣·–—", first) {
		number := strings.TrimPrefix(line, "(")
		rest := strings.TrimLeftFunc(number, text.IsDigit)
		digits := len(number) - len(rest)
		if digits == 0 || digits > 3 || rest == "" || (rest[0] != '.' && rest[0] != ')') {
			return "", false
		}
		size = len(line) - len(rest) + 1
	}
	next, _ := utf8.DecodeRuneInString(line[size:])
	if size < len(line) && !unicode.IsSpace(next) && (first == '*' || (!unicode.IsUpper(next) && next != '"')) {
		return "", false
	}
	item = strings.TrimSpace(line[size:])
	if len(item) >= 3 && item[0] == '[' && item[2] == ']' && strings.ContainsRune(" xX", rune(item[1])) {
		item = strings.TrimSpace(item[3:])
	}
	return item, true
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func tableRow(line string) string {
	var cells []string
	for cell := range strings.SplitSeq(line, "|") {
		cell = strings.TrimSpace(cell)
		if strings.TrimFunc(cell, text.IsDigit) != "" && !IsPlaceholder(cell) {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, " — ")
}

// IsPlaceholder recognises the ways to say that there is nothing to list.
// "None of the caches was stale" is a real entry.
func IsPlaceholder(entry string) bool {
	bare := strings.Trim(entry, "_*`\" ")
	for _, pair := range [...]string{"<>", "[]", "{}"} {
		if len(bare) > 1 && bare[0] == pair[0] && strings.IndexByte(bare, pair[1]) == len(bare)-1 {
			return true // a template's slot
		}
	}
	lower := strings.ToLower(strings.TrimFunc(bare, func(r rune) bool { return !text.IsWordPart(r) }))
	clause := lower
	end := strings.IndexAny(lower, ".,;:!()—–_*")
	if end >= 0 {
		clause = lower[:end]
	}
	clause, _, _ = strings.Cut(clause, " -")
	words := strings.Fields(clause)
	if len(words) == 0 {
		return lower == ""
	}
	if text.Words("todo empty null nil na").Has(words[0]) {
		return words[0] == lower
	}
	const padding = "yet so far recorded currently at this the time moment point present for now session known identified to date report here " +
		"failed hypotheses hypothesis blockers decisions open questions entries files touched active in round outstanding"
	return text.Words("none nothing no n/a tbd keine aucun aucune ninguno ninguna nenhum nenhuma нет 无 暂无 なし 없음").Has(words[0]) &&
		(words[0] != "no" || len(words) > 1 || lower == "no") &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return !text.Words(padding).Has(word) })
}
