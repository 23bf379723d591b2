package recall

import (
	"iter"
	"strings"

	"coco/internal/secret"
)

const (
	pieceBytes = 6 << 10
	// longLine is the size past which a line is cut rather than kept whole.
	longLine = 2 << 10
	// longestTerm is how far a piece reaches back for a word that the cut has split.
	longestTerm = 100
)

// piece is a message, or as much of a long one as is worth keeping in memory.
type piece struct {
	// text is own with a margin at each cut, so that a match near one is shown with what stands round it.
	text, own string
	// cutBefore and cutAfter are set at an edge where the message goes on.
	cutBefore, cutAfter bool
}

// piecesOf cuts a message into pieces.
//
// Half a credential cannot be recognised, and masking is too slow to spend on every
// message. So the cuts fall between lines, and where that is not enough the whole is masked first.
func piecesOf(whole string) iter.Seq[piece] {
	if len(whole) > pieceBytes && (hasLongLine(whole) || strings.Contains(whole, "PRIVATE KEY")) {
		whole = secret.Shown(whole)
	}
	return func(yield func(piece) bool) {
		for start := 0; start < len(whole); start += pieceBytes {
			from, to := lineStart(whole, start-passageBytes), lineEnd(whole, start+pieceBytes+passageBytes)
			own := whole[max(start-longestTerm, 0):min(start+pieceBytes, len(whole))]
			if !yield(piece{whole[from:to], own, from > 0, to < len(whole)}) {
				return
			}
		}
	}
}

func hasLongLine(s string) bool {
	for line := range strings.Lines(s) {
		if len(line) >= longLine {
			return true
		}
	}
	return false
}

// lineStart moves an offset back to the start of its line, unless that is a long one.
func lineStart(s string, at int) int {
	from := max(at-longLine, 0)
	if found := strings.LastIndexByte(s[from:max(at, 0)], '\n'); found >= 0 {
		return from + found + 1
	}
	if from == 0 {
		return 0
	}
	return at
}

// lineEnd moves an offset on to the end of its line, unless that is a long one.
func lineEnd(s string, at int) int {
	to := min(at+longLine, len(s))
	if found := strings.IndexByte(s[min(at, to):to], '\n'); found >= 0 {
		return at + found
	}
	if to == len(s) {
		return to
	}
	return at
}
