package agent

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// fields is a JSON object split at its top level in one pass, so that a
// megabyte in one value is not scanned again for each key after it.
type fields []field

// field keeps its value as written. Unescaping a string that nobody asks for
// would cost more than finding it.
type field struct{ key, raw string }

// split gives the fields that are whole; an object that is cut off has fewer.
func split(object gjson.Result) fields {
	if !object.IsObject() {
		return nil
	}
	found := make(fields, 0, 24)
	for rest := object.Raw[1:]; ; {
		var key, raw string
		key, rest = nextValue(rest)
		if raw, rest = nextValue(rest); raw == "" || key[0] != '"' {
			return found
		}
		if strings.IndexByte(key, '\\') < 0 {
			found = append(found, field{key[1 : len(key)-1], raw})
		} else {
			found = append(found, field{gjson.Parse(key).Str, raw})
		}
	}
}

// items is split for an array.
func items(array gjson.Result) (found []gjson.Result) {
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

// raw returns a value as it is written.
func (f fields) raw(key string) string {
	for i := range f {
		if f[i].key == key {
			return f[i].raw
		}
	}
	return ""
}

func (f fields) get(key string) gjson.Result { return gjson.Parse(f.raw(key)) }

// first returns the value of the first of the keys that is there.
func (f fields) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := f.get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// text returns a string value, and "" for any other type.
func (f fields) text(key string) string { return f.get(key).Str }

func (f fields) time(key string) time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, f.text(key))
	return parsed
}

// count reads a number of tokens. What no model could hold is no figure.
func count(value gjson.Result) int {
	if value.Type != gjson.Number || value.Num < 0 || value.Num > 5e8 {
		return 0
	}
	return int(value.Num)
}

// characters counts what values add to the context, taking JSON as it stands.
func characters(values ...gjson.Result) int {
	total := 0
	for _, value := range values {
		if value.Type == gjson.String {
			total += runes(value.Str)
		} else {
			total += runes(value.Raw)
		}
	}
	return total
}

// absolute resolves a tool's path argument; "" gives none.
func absolute(dir, path string) []string {
	switch {
	case path == "":
		return nil
	case filepath.IsAbs(path):
		return []string{filepath.Clean(path)}
	default:
		return []string{filepath.Join(dir, path)}
	}
}

// resolved makes absolute the paths of a transcript that names no folder.
func resolved(dir string, paths []string) (whole []string) {
	for _, path := range paths {
		whole = append(whole, absolute(dir, path)...)
	}
	return whole
}
