package rawjson

import "strings"

// IsWhole reports whether s is one JSON object with nothing cut off. It checks
// structure only. gjson's own check recurses, and a stack overflow on endless
// nesting would exit with the status that blocks an agent.
func IsWhole(s string) bool {
	s = strings.TrimSpace(s)
	return len(s) >= 2 && s[0] == '{' && s[len(s)-1] == '}' && valueEnd(s, 0) == len(s)
}

// valueEnd returns the end of the JSON value that starts at an offset, or -1 if
// it is cut off. It leaps over strings, which are nearly all of a large value.
func valueEnd(s string, start int) int {
	first := s[start]
	if first != '"' && first != '{' && first != '[' {
		length := strings.IndexAny(s[start:], ",}] \t\r\n")
		if length >= 0 {
			return start + length
		}
		return -1
	}
	depth := 0
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
			if i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return -1
}

func closingQuote(s string, at int) int {
	for {
		next := strings.IndexByte(s[at+1:], '"')
		if next < 0 {
			return -1
		}
		at += next + 1
		backslashes := 0
		for s[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}
