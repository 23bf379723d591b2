// Package markdown reads the notes that people and models write by hand:
// frontmatter, headings and lists, each with the line that it stands on.
package markdown

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Section is a heading and the lines up to the next heading of any level.
type Section struct {
	Title string // "" for what comes before the first heading
	Level int    // 1 to 6; 7 for a line of bold text that stands in for a heading
	Line  int    // of the heading, from 1
	// Lines follow the heading. Comments and fenced code are blank in them.
	Lines []string

	First int // index of Lines[0] in the file
}

// BoldLevel is that of a line of bold text.
const BoldLevel = 7

// Sections cuts Markdown at its headings. It goes by lines, not by CommonMark:
// a writer needs every line's place, and people write headings and lists that
// a strict parser takes for paragraphs.
func Sections(content string) []Section {
	return Titles(noTitles).Sections(strings.Split(content, "\n"))
}

// Titles knows the headings of one format, which count as such with less markup than others need.
type Titles func(title string) bool

func noTitles(string) bool { return false }

// Sections also cuts at a known title that has only a colon after it.
func (known Titles) Sections(lines []string) []Section {
	lines = visibleLines(lines)
	sections := []Section{{}}
	for i := 0; i < len(lines); i++ {
		title, level, size := known.headingAt(lines, i)
		if level == 0 {
			continue
		}
		previous := &sections[len(sections)-1]
		previous.Lines = lines[previous.First:i]
		sections = append(sections, Section{Title: title, Level: level, Line: i + 1, First: i + size})
		i += size - 1
	}
	last := &sections[len(sections)-1]
	last.Lines = lines[last.First:]
	return sections
}

func (known Titles) headingAt(lines []string, i int) (title string, level, size int) {
	line := strings.TrimSpace(lines[i])
	if line == "" || indentOf(lines[i]) > 3 {
		return "", 0, 0
	}
	title, level = atxHeading(line)
	if level > 0 {
		return title, level, 1
	}
	_, isItem := CutMarker(line)
	if isItem || (i > 0 && strings.TrimSpace(lines[i-1]) != "") {
		return "", 0, 0
	}
	if i+1 < len(lines) && IsRule(lines[i+1]) && !IsRule(line) {
		switch strings.TrimSpace(lines[i+1])[0] {
		case '=':
			return line, 1, 2
		case '-':
			return line, 2, 2
		}
	}
	bare := strings.TrimSuffix(line, ":")
	bold := len(bare) > 4 && strings.HasPrefix(bare, "**") && strings.Index(bare[2:], "**") == len(bare)-4
	if indentOf(lines[i]) == 0 && (bold || (bare != line && known(bare) && strings.Count(bare, " ") < 2)) {
		return strings.Trim(bare, "*: "), BoldLevel, 1
	}
	return "", 0, 0
}

// atxHeading reads "## Title", and "##Title" too, but not "#42".
func atxHeading(line string) (title string, level int) {
	title = strings.TrimLeft(line, "#")
	level = len(line) - len(title)
	if level == 0 || level > 6 || (level == 1 && title != "" && indentOf(title) == 0) {
		return "", 0
	}
	return strings.TrimSpace(strings.TrimRight(strings.TrimSpace(title), "#")), level
}

// IsRule reports whether a line is a horizontal rule or a heading's underline.
func IsRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.ContainsRune("-=*_", rune(line[0])) && strings.Trim(line, line[:1]+" ") == ""
}

func indentOf(line string) int {
	width := 0
	for _, r := range line {
		switch r {
		case ' ', '\u00a0':
			width++
		case '\t':
			width += 4
		default:
			return width
		}
	}
	return width
}

// visibleLines blanks fenced code and HTML comments. One that is never closed
// hides nothing, or a stray mark would swallow the rest of the file.
func visibleLines(lines []string) []string {
	visible := slices.Clone(lines)
	for i, line := range visible {
		if strings.Contains(line, "\x1b") { // pasted from a terminal
			visible[i] = text.Clean(line)
		}
	}
	unclosed := map[string]bool{}
	closing := func(from int, mark string, closes func(line string) bool) int {
		for i := from; i < len(visible) && !unclosed[mark]; i++ {
			if closes(visible[i]) {
				return i
			}
		}
		unclosed[mark] = true
		return -1
	}
	for i := 0; i < len(visible); i++ {
		fence := codeFence(visible[i])
		if fence != "" {
			end := closing(i+1, fence[:3], func(line string) bool { return closesFence(line, fence) })
			if end >= 0 {
				clear(visible[i : end+1])
				i = end
			}
			continue
		}
		before, opened := cutOpenComment(visible[i])
		if !opened {
			visible[i] = before
		} else if end := closing(i+1, "-->", func(line string) bool { return strings.Contains(line, "-->") }); end >= 0 {
			_, after, _ := strings.Cut(visible[end], "-->")
			clear(visible[i:end])
			visible[i], visible[end], i = before, after, end-1
		}
	}
	return visible
}

// cutOpenComment removes a line's comments, and reports one that goes on past it.
func cutOpenComment(line string) (kept string, opened bool) {
	if !strings.Contains(line, "<!--") {
		return line, false
	}
	var out strings.Builder
	for inCode := false; ; {
		before, rest, found := strings.Cut(line, "<!--")
		out.WriteString(before)
		inCode = inCode != (strings.Count(before, "`")%2 == 1)
		if found && inCode {
			out.WriteString("<!--")
			line = rest
			continue
		}
		var closed bool
		_, line, closed = strings.Cut(rest, "-->")
		if !closed {
			return out.String(), found
		}
	}
}

func codeFence(line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, line[:1]) {
		return ""
	}
	return line[:len(line)-len(info)]
}

func closesFence(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}
