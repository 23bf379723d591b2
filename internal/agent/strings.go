package agent

import (
	"slices"
	"strings"
)

// MentionsAny is the cheap test that spares most transcript lines from being parsed.
func MentionsAny(line string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
}

// TypeArea returns the part of a line that can hold its type: only the start,
// if the line opens as its client writes it.
func TypeArea(line, opening string) string {
	if strings.HasPrefix(line, opening) {
		return line[:min(len(line), 160)]
	}
	return line
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// CutLastLine takes off the last of several lines if it starts with label, and
// returns what followed the label.
func CutLastLine(s, label string) (before, value string) {
	at := strings.LastIndexByte(s, '\n')
	if value, found := strings.CutPrefix(s[at+1:], label); found && at >= 0 {
		return s[:at], value
	}
	return s, ""
}

// IsOn reads a variable that is a switch.
func IsOn(value string) bool { return value == "1" || strings.EqualFold(value, "true") }
