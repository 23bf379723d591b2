package rawjson

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// parse is gjson.Parse, whose reading of a string goes byte by byte.
func parse(raw string) gjson.Result {
	if strings.HasPrefix(raw, `"`) {
		return gjson.Result{Type: gjson.String, Raw: raw, Str: unquote(raw)}
	}
	return gjson.Parse(raw)
}

// unquote reads a whole JSON string. It leaps from one escape to the next.
func unquote(quoted string) string {
	rest := quoted[1 : len(quoted)-1]
	at := strings.IndexByte(rest, '\\')
	if at < 0 {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for ; at >= 0; at = strings.IndexByte(rest, '\\') {
		text.WriteString(rest[:at])
		escaped := rest[at+1]
		switch escaped {
		case 'n':
			text.WriteByte('\n')
		case 't':
			text.WriteByte('\t')
		case '"', '\\', '/':
			text.WriteByte(escaped)
		default:
			return text.String() + gjson.Parse(`"`+rest[at:]+`"`).Str
		}
		rest = rest[at+2:]
	}
	text.WriteString(rest)
	return text.String()
}

// Characters counts what values add to the context, taking JSON as it stands.
func Characters(values ...gjson.Result) int {
	total := 0
	for _, value := range values {
		if value.Type == gjson.String {
			total += Runes(value.Str)
		} else {
			total += Runes(value.Raw)
		}
	}
	return total
}

// Runes counts characters, as the bytes that do not continue one, eight at a time.
func Runes(s string) int {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8]))
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			n--
		}
	}
	return n
}

// Quote writes a JSON string.
func Quote(s string) string { return string(gjson.AppendJSONString(nil, s)) }
