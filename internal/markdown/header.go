package markdown

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Header is the frontmatter of a Markdown file.
type Header struct {
	// Values holds each key's text. Keys are in lower case with hyphens, however
	// they were spelled, and nested ones are joined with dots. Get takes any spelling.
	Values map[string]string
	// Body is what follows the header, or the whole file if it has none.
	Body string

	Fields     []Field
	Start, End int // its lines, with any fences; equal when there is no header
	Fenced     bool
	TOML       bool
}

// Field is one top-level key, and the lines that it takes.
type Field struct {
	Key        string
	Start, End int
	ValueAt    int // where the value begins in the first line
}

// Get returns a key's value, or "".
func (h Header) Get(key string) string { return h.Values[CanonicalKey(key)] }

// Line returns the number of the line that sets a top-level key, or 0.
func (h Header) Line(key string) int {
	if found, ok := h.Field(key); ok {
		return found.Start + 1
	}
	return 0
}

// Field finds a key. Of two with one name the last counts.
func (h Header) Field(key string) (Field, bool) {
	key = CanonicalKey(key)
	for _, candidate := range slices.Backward(h.Fields) {
		if candidate.Key == key {
			return candidate, true
		}
	}
	return Field{}, false
}

// ParseHeader reads frontmatter as people write it: YAML or TOML, with or
// without fences, perhaps below a title. Each key is read by itself, so a line
// that is not valid costs no other. content has LF line ends, as userfile gives.
func ParseHeader(content string) Header { return Titles(noTitles).ParseHeader(content) }

// ParseHeader also ends frontmatter that lacks its closing fence at a known title.
func (known Titles) ParseHeader(content string) Header {
	lines := strings.Split(content, "\n")
	header := known.locateHeader(lines)
	header.Values = map[string]string{}
	header.Body = strings.Join(lines[header.End:], "\n")
	header.readValues(lines)
	return header
}

// maxTitleLines is how much text may stand above the keys.
const maxTitleLines = 6

func (known Titles) locateHeader(lines []string) Header {
	var bare Header
	visible, above := visibleLines(lines), 0
	for i := 0; i < len(lines) && above <= maxTitleLines; i++ {
		line := strings.TrimSpace(visible[i])
		closer := headerCloser(strings.TrimSpace(lines[i]))
		if closer != "" && (line != "" || above == 0) {
			header := known.scanFields(lines, i+1, closer)
			if len(header.Fields) > 0 && len(header.Fields) >= len(bare.Fields) {
				header.Start, header.Fenced = i, true
				return header
			}
		}
		title, level := atxHeading(line)
		if level > 1 && (above > 0 || !strings.Contains(strings.ToLower(title), "session")) {
			break
		}
		// A title such as "Session: auth" looks like a key, so the longest run wins.
		_, _, isKey := CutKey(visible[i])
		if isKey && i >= bare.End {
			run := known.scanFields(lines, i, "")
			if len(run.Fields) > len(bare.Fields) {
				bare = run
			}
		}
		if line != "" && i >= bare.End {
			above++
		}
	}
	return bare
}

// headerCloser returns the line that ends the frontmatter which this one opens, or "".
func headerCloser(line string) string {
	switch line {
	case "---", "---yaml", "---toml", "----":
		return "---"
	case "+++":
		return line
	case "```", "```yaml", "```yml", "```toml":
		return "```"
	}
	return ""
}

// scanFields reads keys from a line on. Without a closer, or where that is
// missing, they end at the first line that belongs to no key.
func (known Titles) scanFields(lines []string, from int, closer string) Header {
	header := Header{Start: from, End: from}
	limit := len(lines)
	closed := false
	for i := from; closer != "" && i < len(lines) && !closed && !known.endsUnclosedHeader(lines, i); i++ {
		line := strings.TrimRight(lines[i], " \t")
		if strings.HasPrefix(line, closer) || line == "..." {
			limit, closed = i, true
		}
	}
	indent := ""
	for i := from; i < limit; i++ {
		line, last := lines[i], len(header.Fields)-1
		content := strings.TrimSpace(line)
		if last < 0 {
			indent = text.Margin(line)
		}
		key, valueAt, isKey := CutKey(strings.TrimPrefix(line, indent))
		switch {
		case content == "":
		case isKey:
			header.TOML = header.TOML || (last < 0 && strings.Contains(line[:len(indent)+valueAt], "="))
			header.Fields = append(header.Fields, Field{Key: key, Start: i, End: i + 1, ValueAt: len(indent) + valueAt})
			i = endOfLongString(lines[:limit], i)
			header.Fields[last+1].End, header.End = i+1, i+1
		case closed && line[0] == '#', content[0] == '#' && indentOf(content[1:]) > 0 && indentOf(line) > 0:
		case closed && header.TOML && line[0] == '[':
			i = limit // tables hold no top-level key
		case last >= 0 && (closed || i == header.End) && (indentOf(line) > len(indent) || (closed && strings.ContainsRune("-]}", rune(content[0])))):
			header.Fields[last].End, header.End = i+1, i+1
		case !closed:
			return header
		}
	}
	if closed {
		header.End = limit + 1
	}
	return header
}

// endsUnclosedHeader keeps a rule further down from passing for a forgotten fence.
func (known Titles) endsUnclosedHeader(lines []string, i int) bool {
	title, level := atxHeading(lines[i])
	return level > 1 && lines[i][0] == '#' && (strings.TrimSpace(lines[i-1]) == "" || known(title))
}

// endOfLongString returns the last line of a TOML """ string that starts on line i.
func endOfLongString(lines []string, i int) int {
	for _, quotes := range []string{`"""`, "'''"} {
		if strings.Count(lines[i], quotes) == 1 && strings.Contains(lines[i], "= "+quotes) {
			return i + 1 + slices.IndexFunc(lines[i+1:], func(line string) bool { return strings.Contains(line, quotes) })
		}
	}
	return i
}

// CutKey recognises "key: value" and "key = value".
func CutKey(line string) (key string, valueAt int, ok bool) {
	at := strings.IndexAny(line, ":=")
	if at <= 0 || at > 60 || line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line[at:], "://") {
		return "", 0, false
	}
	key = strings.Trim(line[:at], " \t\"'")
	foreign := func(r rune) bool { return !text.IsWordPart(r) && !strings.ContainsRune("-_. ", r) }
	if key == "" || key[0] == '-' || text.IsDigit(rune(key[0])) || strings.ContainsFunc(key, foreign) || strings.Count(key, " ") > 2 {
		return "", 0, false
	}
	return CanonicalKey(key), len(line) - len(strings.TrimLeft(line[at+1:], " \t\u00a0")), true
}

// CanonicalKey makes last_updated, Last Updated and lastUpdated into last-updated.
func CanonicalKey(key string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range key {
		if r == '_' || r == ' ' {
			r = '-'
		} else if r >= 'A' && r <= 'Z' && previous >= 'a' && previous <= 'z' {
			out.WriteByte('-')
		}
		out.WriteRune(r)
		previous = r
	}
	return strings.ToLower(out.String())
}
