package agent

import (
	"slices"
	"strings"
)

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
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// IsRateLimit reports whether a client's error text is of a used-up allowance.
func IsRateLimit(message string) bool {
	message = strings.ToLower(message)
	signs := []string{"usage limit", "rate limit", "rate_limit", "quota", "resource_exhausted", "too many requests"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(message, sign) })
}

// CutoffOf tells from a client's error text why a turn ended.
func CutoffOf(message string) Cutoff {
	if IsRateLimit(message) {
		return RateLimited
	}
	return Errored
}
