package session

import (
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	gistLines     = 6
	gistLineChars = 200
	gistReadBytes = 64 << 10
)

// gist is a failure's output on one line. Of a long one it keeps the lines that name the failure.
func gist(output string) string {
	var all, telling []string
	for line := range strings.Lines(text.ClipMiddle(output, gistReadBytes)) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		all = append(all, line)
		lower := strings.ToLower(line)
		if slices.ContainsFunc([]string{"error", "fail", "panic", "expect", "want", "assert", "cannot", "not found", "undefined"},
			func(word string) bool { return strings.Contains(lower, word) }) {
			telling = append(telling, line)
		}
	}
	if len(all) > gistLines && len(telling) > 0 {
		all = telling
	}
	if len(all) > gistLines {
		all = slices.Concat(all[:gistLines-2], []string{"…"}, all[len(all)-2:])
	}
	for i, line := range all {
		all[i] = text.ClipWords(text.Line(line), gistLineChars)
	}
	return strings.Join(all, " | ")
}
