package notes

import (
	"slices"
	"strings"
)

// Header is the frontmatter of a Markdown file.
type Header struct {
	// Values holds each key's text. Keys are in lower case with hyphens, however
	// they were spelled, and nested ones are joined with dots. Get takes any spelling.
	Values map[string]string
	// Body is what follows the header, or the whole file if it has none.
	Body string

	fields     []field
	start, end int // its lines, with any fences; equal when there is no header
	fenced     bool
	toml       bool
}

// field is one top-level key, and the lines that it takes.
type field struct {
	key        string
	start, end int
	valueAt    int // where the value begins in the first line
}

// Get returns a key's value, or "".
func (h Header) Get(key string) string { return h.Values[canonicalKey(key)] }

// Line returns the number of the line that sets a top-level key, or 0.
func (h Header) Line(key string) int {
	if found, ok := h.field(key); ok {
		return found.start + 1
	}
	return 0
}

// field finds a key. Of two with one name the last counts.
func (h Header) field(key string) (field, bool) {
	key = canonicalKey(key)
	for _, candidate := range slices.Backward(h.fields) {
		if candidate.key == key {
			return candidate, true
		}
	}
	return field{}, false
}

// ParseHeader reads frontmatter as people write it: YAML or TOML, with or
// without fences, perhaps below a title. Each key is read by itself, so a line
// that is not valid costs no other. content has LF line ends, as userfile gives.
func ParseHeader(content string) Header {
	lines := strings.Split(content, "\n")
	header := locateHeader(lines)
	header.Values = map[string]string{}
	header.Body = strings.Join(lines[header.end:], "\n")
	header.readValues(lines)
	return header
}

// maxTitleLines is how much text may stand above the keys.
const maxTitleLines = 6

func locateHeader(lines []string) Header {
	var bare Header
	visible, above := visibleLines(lines), 0
	for i := 0; i < len(lines) && above <= maxTitleLines; i++ {
		line := strings.TrimSpace(visible[i])
		if closer := headerCloser(strings.TrimSpace(lines[i])); closer != "" && (line != "" || above == 0) {
			if header := scanFields(lines, i+1, closer); len(header.fields) > 0 && len(header.fields) >= len(bare.fields) {
				header.start, header.fenced = i, true
				return header
			}
		}
		title, level := atxHeading(line)
		if level > 1 && (above > 0 || !strings.Contains(strings.ToLower(title), "session")) {
			break
		}
		// A title such as "Session: auth" looks like a key, so the longest run wins.
		if _, _, isKey := cutKey(visible[i]); isKey && i >= bare.end {
			if run := scanFields(lines, i, ""); len(run.fields) > len(bare.fields) {
				bare = run
			}
		}
		if line != "" && i >= bare.end {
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
func scanFields(lines []string, from int, closer string) Header {
	header := Header{start: from, end: from}
	limit := len(lines)
	closed := false
	for i := from; closer != "" && i < len(lines) && !closed && !endsUnclosedHeader(lines, i); i++ {
		if line := strings.TrimRight(lines[i], " \t"); strings.HasPrefix(line, closer) || line == "..." {
			limit, closed = i, true
		}
	}
	indent := ""
	for i := from; i < limit; i++ {
		line, last := lines[i], len(header.fields)-1
		content := strings.TrimSpace(line)
		if last < 0 {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		key, valueAt, isKey := cutKey(strings.TrimPrefix(line, indent))
		switch {
		case content == "":
		case isKey:
			header.toml = header.toml || (last < 0 && strings.Contains(line[:len(indent)+valueAt], "="))
			header.fields = append(header.fields, field{key: key, start: i, end: i + 1, valueAt: len(indent) + valueAt})
			i = endOfLongString(lines[:limit], i)
			header.fields[last+1].end, header.end = i+1, i+1
		case closed && line[0] == '#', content[0] == '#' && indentOf(content[1:]) > 0 && indentOf(line) > 0:
		case closed && header.toml && line[0] == '[':
			i = limit // tables hold no top-level key
		case last >= 0 && (closed || i == header.end) && (indentOf(line) > len(indent) || (closed && strings.ContainsRune("-]}", rune(content[0])))):
			header.fields[last].end, header.end = i+1, i+1
		case !closed:
			return header
		}
	}
	if closed {
		header.end = limit + 1
	}
	return header
}

// endsUnclosedHeader keeps a rule further down from passing for a forgotten fence.
func endsUnclosedHeader(lines []string, i int) bool {
	title, level := atxHeading(lines[i])
	return level > 1 && lines[i][0] == '#' && (strings.TrimSpace(lines[i-1]) == "" || topicOf(title) != "")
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

// cutKey recognises "key: value" and "key = value".
func cutKey(line string) (key string, valueAt int, ok bool) {
	at := strings.IndexAny(line, ":=")
	if at <= 0 || at > 60 || line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line[at:], "://") {
		return "", 0, false
	}
	key = strings.Trim(line[:at], " \t\"'")
	foreign := func(r rune) bool { return !isWordPart(r) && !strings.ContainsRune("-_. ", r) }
	if key == "" || key[0] == '-' || isDigit(rune(key[0])) || strings.ContainsFunc(key, foreign) || strings.Count(key, " ") > 2 {
		return "", 0, false
	}
	return canonicalKey(key), len(line) - len(strings.TrimLeft(line[at+1:], " \t\u00a0")), true
}

// canonicalKey makes last_updated, Last Updated and lastUpdated into last-updated.
func canonicalKey(key string) string {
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
