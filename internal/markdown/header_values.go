package markdown

import (
	"fmt"
	"strings"
	"time"

	"github.com/adrg/frontmatter"

	"coco/internal/text"
	"coco/internal/userfile"
)

func (h Header) readValues(lines []string) {
	if h.TOML && h.Fenced && h.decode("+++", lines[h.Start+1:max(h.End-1, h.Fields[len(h.Fields)-1].End)]) {
		return
	}
	for _, field := range h.Fields {
		first, more := lines[field.Start][field.ValueAt:], lines[field.Start+1:field.End]
		first, _ = CutComment(first)
		fence, assign := "---", ": "
		if h.TOML {
			fence, assign = "+++", " = "
		}
		if needsDecoder(first, more) && h.decode(fence, append([]string{field.Key + assign + first}, more...)) {
			continue
		}
		h.Values[field.Key] = Unquote(strings.Join(strings.Fields(first+" "+strings.Join(more, " ")), " "))
	}
}

// needsDecoder is false for plain text, which YAML would cut at " #", refuse at
// ": " or turn into a number, and for a string with nothing but its quotes.
func needsDecoder(first string, more []string) bool {
	switch {
	case first == "" || first == "null" || first == "~":
		return true
	case first[0] == '"' || first[0] == '\'':
		return len(more) > 0 || strings.Contains(first, `\`) || strings.Count(first, first[:1]) != 2
	}
	return strings.ContainsRune("[{|>", rune(first[0]))
}

// CutComment splits off what follows a closing quote, or " # " and a word. In
// "Fix #42" the mark is part of the value.
func CutComment(value string) (bare, comment string) {
	value = strings.TrimRight(value, " \t")
	quoted := value != "" && (value[0] == '"' || value[0] == '\'')
	for at := 1; at < len(value); at++ {
		if value[at] != '#' || (value[at-1] != ' ' && value[at-1] != '\t') {
			continue
		}
		bare = strings.TrimRight(value[:at], " \t")
		if quoted && len(bare) > 1 && bare[len(bare)-1] == value[0] && !strings.HasSuffix(bare, `\"`) && value[len(value)-1] != value[0] {
			return bare, value[len(bare):]
		}
		if !quoted && at+2 < len(value) && value[at+1] == ' ' && !text.IsDigit(rune(value[at+2])) {
			return bare, value[len(bare):]
		}
	}
	return value, ""
}

// Unquote removes one pair of straight or curly quotes from around a value.
func Unquote(value string) string {
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		inner, opened := strings.CutPrefix(value, pair[0])
		inner, closed := strings.CutSuffix(inner, pair[1])
		if opened && closed && !strings.Contains(inner, pair[0]) {
			return inner
		}
	}
	return value
}

func (h Header) decode(fence string, lines []string) bool {
	document := fence + "\n" + strings.Join(lines, "\n") + "\n" + fence + "\n"
	var decoded map[string]any
	if userfile.CheckNesting("", document) != nil {
		return false
	}
	if _, err := frontmatter.MustParse(strings.NewReader(document), &decoded); err != nil {
		return false
	}
	for key, value := range decoded {
		h.store(CanonicalKey(key), value)
	}
	return true
}

func (h Header) store(key string, decoded any) {
	switch value := decoded.(type) {
	case map[string]any:
		for inner, item := range value {
			h.store(key+"."+CanonicalKey(inner), item)
		}
	case map[any]any:
		for inner, item := range value {
			h.store(key+"."+CanonicalKey(fmt.Sprint(inner)), item)
		}
	default:
		h.Values[key] = scalarText(value)
	}
}

func scalarText(decoded any) string {
	switch value := decoded.(type) {
	case nil:
		return ""
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = scalarText(item)
		}
		return strings.Join(items, ", ")
	case time.Time:
		// TOML gives a time without a zone this machine's; here it means UTC.
		if strings.HasSuffix(value.Location().String(), "-local") {
			return value.Format("2006-01-02T15:04:05Z")
		}
		return value.Format(time.RFC3339Nano)
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
}
