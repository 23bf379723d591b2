package app

import (
	"cmp"
	"fmt"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/text"
)

// screenList is a titled list that can give up entries to fit the screen.
type screenList struct {
	title   string
	entries [][]screen.Styled // each of one or more lines
	// total is set if the entries are the last of so many, and else the first are kept.
	total int
	isCut bool
	// isClipped is set if an entry itself stops short.
	isClipped bool
	// share is its claim on the screen, against the other lists'.
	share int
}

func (l *screenList) add(lines ...screen.Styled) { l.entries = append(l.entries, lines) }

func (l *screenList) lines() []screen.Styled {
	title := l.title
	if len(l.entries) < l.total {
		title += fmt.Sprintf(" (the last %d of %s)", len(l.entries), text.Number(l.total))
	}
	lines := append([]screen.Styled{"", screen.Bold(title)}, slices.Concat(l.entries...)...)
	if l.isCut && l.total == 0 {
		lines = append(lines, screen.Faint("  and more"))
	}
	return lines
}

// crowding is how far the list has gone past its share. It is 0 for one that has nothing to give up.
func (l *screenList) crowding() float64 {
	if len(l.entries) <= 1 {
		return 0
	}
	return float64(len(l.lines())) / float64(l.share)
}

func linesOf(lists []*screenList) []screen.Styled {
	var lines []screen.Styled
	for _, list := range lists {
		lines = append(lines, list.lines()...)
	}
	return lines
}

// fitLists drops entries until the lists take so many lines, and reports whether it dropped any.
func fitLists(lists []*screenList, height int) (cut bool) {
	for len(linesOf(lists)) > height {
		fullest := slices.MaxFunc(lists, func(a, b *screenList) int { return cmp.Compare(a.crowding(), b.crowding()) })
		switch {
		case fullest.crowding() == 0:
			return cut
		case fullest.total > 0:
			fullest.entries = fullest.entries[1:]
		default:
			fullest.entries = fullest.entries[:len(fullest.entries)-1]
		}
		fullest.isCut, cut = true, true
	}
	return cut
}
