package shell

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

const (
	// A long output is known by its two ends.
	endBytes       = 32 << 10
	maxOutputWidth = 2000

	// In an output longer than this, an error is one line among many.
	shortOutput = 2500

	gistLines     = 6
	gistLineChars = 200
)

// linesOf returns the lines that say something, without the exit status.
func linesOf(output string) []string {
	if len(output) > 2*endBytes {
		output = output[:endBytes] + "\n" + output[len(output)-endBytes:]
	}
	lines := make([]string, 0, strings.Count(output, "\n")+1)
	for line := range strings.Lines(output) {
		line = line[:min(len(line), maxOutputWidth)]
		if strings.Contains(line, "\x1b") {
			line = text.Clean(line)
		}
		line = strings.TrimSpace(line)
		isStatus := len(lines) == 0 && len(line) < 16 && strings.HasPrefix(strings.ToLower(line), "exit code")
		if line != "" && !isStatus {
			lines = append(lines, line)
		}
	}
	return lines
}

// namesTrouble is a loose test, for output that is known to be a failure's.
func namesTrouble(line string) bool {
	line = strings.ToLower(line)
	return containsAny(line, "error fail panic fatal exception denied cannot undefined refused") ||
		strings.Contains(line, "not found") || strings.Contains(line, "no such")
}

// opensWithError recognises a line that a program wrote about an error, and not source code that handles one.
func opensWithError(line string) bool {
	line = strings.TrimLeftFunc(line, func(r rune) bool { return r > unicode.MaxASCII || r == ' ' || r == '[' })
	word, rest, _ := strings.Cut(line, " ")
	isLabel := among(word, "ERROR ERROR: ERROR] error: fatal: Traceback") || strings.HasSuffix(word, "Error:") && !strings.HasPrefix(word, "on")
	return (isLabel || text.HasAnyPrefix(line, "Failed to ", "Error response ", "Error while ")) && rest != "" && !strings.ContainsAny(rest[len(rest)-1:], ";,{")
}

// tellingLine picks the line to quote as a failure's cause.
func tellingLine(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	at := slices.IndexFunc(lines, reportsFailure)
	if at < 0 {
		at = max(slices.IndexFunc(lines, namesTrouble), 0)
	}
	return text.ClipWords(text.Line(lines[at]), gistLineChars)
}

// gist is a failure's output on one line. Of a long one it keeps the lines that name the failure.
func gist(lines []string) string {
	if len(lines) > gistLines {
		telling := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return !reportsFailure(line) && !namesTrouble(line) && !containsAny(strings.ToLower(line), "expect want assert")
		})
		if len(telling) > 0 {
			lines = telling
		}
	}
	if len(lines) > gistLines {
		lines = slices.Concat(lines[:gistLines-2], []string{"…"}, lines[len(lines)-2:])
	}
	var kept []string
	for _, line := range lines {
		kept = append(kept, text.ClipWords(text.Line(line), gistLineChars))
	}
	return strings.Join(kept, " | ")
}
