package agent

import "strings"

// IsWhole reports whether s is one JSON object with nothing cut off. It checks
// structure only. gjson's own check recurses, and a stack overflow on endless
// nesting would exit with the status that blocks an agent.
func IsWhole(s string) bool {
	s = strings.TrimSpace(s)
	if len(s) < 2 || s[0] != '{' || s[len(s)-1] != '}' {
		return false
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			if i = closingQuote(s, i); i < 0 {
				return false
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i == len(s)-1
			}
		}
	}
	return false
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
