// Package rawjson reads large JSON objects without unescaping what nobody asks for.
package rawjson

import (
	"strings"
	"time"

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
	found, _ := Object(object.Raw)
	return found
}

// Object splits a text, and reports whether it is one JSON object with nothing cut off.
func Object(text string) (found Fields, whole bool) {
	rest, isObject := strings.CutPrefix(strings.TrimLeft(text, " \t\r\n\ufeff"), "{")
	if !isObject {
		return nil, false
	}
	found = make(Fields, 0, min(len(rest)/24+1, 20))
	for {
		key, afterKey := nextValue(rest)
		raw, afterValue := nextValue(afterKey)
		if raw == "" || key[0] != '"' {
			return found, strings.TrimSpace(rest) == "}"
		}
		found, rest = append(found, Field{unquote(key), raw}), afterValue
	}
}

// In splits the object under a key.
func (f Fields) In(key string) Fields {
	found, _ := Object(f.Raw(key))
	return found
}

// Is reports whether a key is true.
func (f Fields) Is(key string) bool { return f.Raw(key) == "true" }

// Items is split for an array.
func Items(array gjson.Result) (found []gjson.Result) {
	if !array.IsArray() {
		return nil
	}
	for raw, rest := nextValue(array.Raw[1:]); raw != ""; raw, rest = nextValue(rest) {
		found = append(found, parse(raw))
	}
	return found
}

func nextValue(rest string) (value, after string) {
	for rest != "" && (rest[0] == ',' || rest[0] == ':' || rest[0] <= ' ') {
		rest = rest[1:]
	}
	if rest != "" {
		end := valueEnd(rest, 0)
		if end > 0 {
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
func (f Fields) Get(key string) gjson.Result { return parse(f.Raw(key)) }

// First returns the value of the first of the keys that is there.
func (f Fields) First(keys ...string) gjson.Result {
	for _, key := range keys {
		value := f.Get(key)
		if value.Exists() {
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
