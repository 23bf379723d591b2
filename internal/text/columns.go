package text

import "golang.org/x/text/width"

// Columns is the room that s takes in a terminal, where East Asian characters and emoji take two.
func Columns(s string) int {
	columns := 0
	for _, r := range s {
		columns += columnsOf(r)
	}
	return columns
}

func columnsOf(r rune) int {
	kind := width.LookupRune(r).Kind()
	if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// ClipColumns is Clip for a line of a terminal.
func ClipColumns(s string, limit int) string {
	if Columns(s) <= limit {
		return s
	}
	return headColumns(s, limit-1) + "…"
}

func headColumns(s string, limit int) string {
	for at, r := range s {
		limit -= columnsOf(r)
		if limit < 0 {
			return s[:at]
		}
	}
	return s
}
