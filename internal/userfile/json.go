package userfile

import (
	"fmt"
	"strings"

	"coco/internal/text"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

const maxNesting = 100

// ReadJSON returns a file as standard JSON. Comments, trailing commas and pasted
// no-break spaces are blanked, so offsets still lead to the right line. An empty file is "{}".
func ReadJSON(path string) (string, error) {
	content, err := Read(path)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(content) == "" {
		return "{}", nil
	}
	if err := CheckNesting(path, content); err != nil {
		return "", err
	}
	if gjson.Valid(content) {
		return content, nil
	}
	standard, err := hujson.Standardize([]byte(strings.ReplaceAll(content, "\u00a0", " ") + "\n"))
	if err != nil {
		return "", JSONError(path, content, err)
	}
	return string(standard), nil
}

// JSONError turns a hujson parse error into one that names the file and line.
func JSONError(path, content string, err error) *Error {
	var line, column int
	cause := err.Error()
	if _, scanErr := fmt.Sscanf(cause, "hujson: line %d, column %d:", &line, &column); scanErr == nil {
		cause = strings.SplitN(cause, ": ", 3)[2]
	}
	return SyntaxError(path, content, line, "is not valid JSON ("+cause+"); correct it")
}

// CheckNesting refuses brackets nested past the limit, before a recursive
// parser meets them.
func CheckNesting(path, content string) error {
	depth, quoted := 0, false
	for i := 0; i < len(content); i++ {
		c := content[i]
		switch {
		case c == '\n':
			quoted = false
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			if depth > maxNesting {
				return &Error{Path: path, Line: LineAt(content, i), Cause: "is nested more than 100 levels deep; flatten it"}
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// LineAt returns the number of the line that holds a byte offset.
func LineAt(content string, offset int) int {
	return 1 + strings.Count(content[:min(offset, len(content))], "\n")
}

// Member returns an object's value for a key, in whatever spelling text.Fold allows. The last one counts.
func Member(object gjson.Result, name string) (found gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if text.Fold(key.Str) == text.Fold(name) {
			found = value
		}
		return true
	})
	return found
}
