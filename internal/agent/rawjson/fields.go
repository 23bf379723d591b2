// Package rawjson reads large JSON objects without unescaping what nobody asks for.
package rawjson

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Fields is a JSON object split at its top level in one pass, so that a
// megabyte in one value is not scanned again for each key after it.
type Fields []Field

// Field keeps its value as written. Unescaping a string that nobody asks for
// would cost more than finding it.
type Field struct{ Key, Raw string }

// Split gives the fields that are whole; an object that is cut off has fewer.
func Split(object gjson.Result) Fields {
	if !object.IsObject() {
		return nil
	}
	found := make(Fields, 0, 24)
	for rest := object.Raw[1:]; ; {
		var key, raw string
		key, rest = nextValue(rest)
		if raw, rest = nextValue(rest); raw == "" || key[0] != '"' {
			return found
		}
		if strings.IndexByte(key, '\\') < 0 {
			found = append(found, Field{key[1 : len(key)-1], raw})
		} else {
			found = append(found, Field{gjson.Parse(key).Str, raw})
		}
	}
}

// Items is split for an array.
func Items(array gjson.Result) (found []gjson.Result) {
	if !array.IsArray() {
		return nil
	}
	for raw, rest := nextValue(array.Raw[1:]); raw != ""; raw, rest = nextValue(rest) {
		found = append(found, gjson.Parse(raw))
	}
	return found
}

func nextValue(rest string) (value, after string) {
	for rest != "" && (rest[0] == ',' || rest[0] == ':' || rest[0] <= ' ') {
		rest = rest[1:]
	}
	if rest != "" {
		if end := valueEnd(rest, 0); end > 0 {
			return rest[:end], rest[end:]
		}
	}
	return "", ""
}

// Raw returns a value as it is written.
func (f Fields) Raw(key string) string {
	for i := range f {
		if f[i].Key == key {
			return f[i].Raw
		}
	}
	return ""
}

// Get parses a value.
func (f Fields) Get(key string) gjson.Result { return gjson.Parse(f.Raw(key)) }

// First returns the value of the first of the keys that is there.
func (f Fields) First(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := f.Get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// Text returns a string value, and "" for any other type.
func (f Fields) Text(key string) string { return f.Get(key).Str }

// Time reads a timestamp, and gives the zero time for anything else.
func (f Fields) Time(key string) time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, f.Text(key))
	return parsed
}

// Count reads a number of tokens. What no model could hold is no figure.
func Count(value gjson.Result) int {
	if value.Type != gjson.Number || value.Num < 0 || value.Num > 5e8 {
		return 0
	}
	return int(value.Num)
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
