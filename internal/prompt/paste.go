package prompt

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

// isFrame recognises a line of a stack trace by how it names a place in the code:
//
//	at run (src/job.js:12:5)    File "job.py", line 12, in run    #3 0x4f in run    /src/job.go:12 +0x1d    run @ job.js:12
func isFrame(line string) bool {
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, `File "`):
		return strings.Contains(line, `", line `)
	case strings.HasPrefix(line, "at "):
		return endsInLineNumber(line) || text.HasAnySuffix(line, "(<anonymous>)", "(Native Method)", "(Unknown Source)")
	case strings.HasPrefix(line, "#"):
		return len(line) > 1 && text.IsDigit(rune(line[1])) && (strings.Contains(line, " 0x") || strings.Contains(line, ".php("))
	case strings.Contains(line, ":in `"), strings.Contains(line, ":in '"):
		return true
	case strings.Contains(line, ".go:"):
		return strings.Contains(line, " +0x")
	default:
		return strings.Contains(line, " @ ") && endsInLineNumber(line)
	}
}

func endsInLineNumber(line string) bool {
	line = strings.TrimSuffix(line, ")")
	before := strings.TrimRightFunc(line, text.IsDigit)
	return before != line && text.HasAnySuffix(before, ":", ":line ")
}

// isDrawing recognises a line of a box, a tree or a diagram. A Markdown table is none.
func isDrawing(line string) bool {
	isStroke := func(r rune) bool { return r >= '─' && r <= '▟' }
	line = strings.TrimSpace(line)
	if text.HasAnyPrefix(line, "+--", "+==", "|-- ", "`-- ", "|   ") {
		return true
	}
	beforeWords := strings.IndexFunc(line+"x", unicode.IsLetter)
	return strings.ContainsFunc(line[:beforeWords], isStroke)
}

// withoutBulk keeps only the ends of each stack trace and drawing. The frame that matters is the
// first in some languages and the last in others.
func withoutBulk(words string) string {
	const keptAtEachEnd, longest = 2, 6
	lines := strings.Split(words, "\n")
	var kept []string
	for at := 0; at < len(lines); {
		run := lines[at : at+max(bulkAt(lines[at:]), 1)]
		at += len(run)
		if len(run) > longest {
			run = slices.Concat(run[:keptAtEachEnd], []string{gap}, run[len(run)-keptAtEachEnd:])
		}
		kept = append(kept, run...)
	}
	return strings.Join(kept, "\n")
}

// bulkAt counts the lines of the stack trace or drawing that the lines open with, if any.
func bulkAt(lines []string) (count int) {
	for at, line := range lines {
		switch {
		case isFrame(line) || isDrawing(line):
			count = at + 1
		case count == 0 || !belongsBetween(line) || at > count+1:
			return count
		}
	}
	return count
}

// belongsBetween recognises what stands between two frames: a line of source, or a function's name.
func belongsBetween(line string) bool {
	isCall := strings.HasSuffix(line, ")") && !strings.Contains(strings.Split(line, "(")[0], " ")
	return text.Margin(line) != "" || isCall
}
