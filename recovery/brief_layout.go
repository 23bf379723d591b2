package recovery

import (
	"slices"
	"strings"
	"unicode/utf8"

	"coco/internal/secret"
	"coco/internal/text"
)

// briefLimit leaves room under 6,000 characters for the lines that count what was left out.
const briefLimit = 5600

// rank orders the brief's items; the lower is kept first.
type rank int

const (
	essential rank = iota
	vital
	important
	useful
	background
)

// briefItem is one entry. It goes in whole if there is room, else shortened, else not at all.
type briefItem struct {
	section int
	rank    rank
	prefix  string
	whole   string
	short   int // its length in characters when shortened

	shown string
}

type briefSection struct {
	title   string
	omitted int // entries that were never offered
}

// layout collects a brief's items and fits them to the limit.
type layout struct {
	sections []briefSection
	items    []*briefItem
}

func (l *layout) section(title string) { l.sections = append(l.sections, briefSection{title: title}) }

func (l *layout) omit(count int) { l.sections[len(l.sections)-1].omitted += count }

// masked cleans first, as a control character in a secret would hide it from the mask.
func masked(content string) string { return secret.Mask(text.Clean(content)) }

// add masks before anything is cut: half a secret would no longer be recognised.
func (l *layout) add(rank rank, prefix, content string, short int) {
	if content = strings.TrimSpace(masked(content)); content != "" {
		l.items = append(l.items, &briefItem{section: len(l.sections) - 1, rank: rank, prefix: prefix, whole: content, short: short})
	}
}

// list adds one-line entries, oldest first. The latest few have the given rank, and the rest background.
func (l *layout) list(title string, entries []string, latest int, rank rank) {
	l.section(title)
	const offered = 40
	l.omit(max(len(entries)-offered, 0))
	entries = entries[max(len(entries)-offered, 0):]
	for i, entry := range entries {
		entry = text.Clip(text.Line(masked(entry)), 2000)
		if i < len(entries)-latest {
			l.add(background, "- ", entry, 160)
		} else {
			l.add(rank, "- ", entry, 220)
		}
	}
}

func (l *layout) fit(room int) {
	size := utf8.RuneCountInString
	// Within a rank, what came later matters more.
	byRank := slices.Clone(l.items)
	slices.Reverse(byRank)
	slices.SortStableFunc(byRank, func(a, b *briefItem) int { return int(a.rank - b.rank) })
	opened := map[int]bool{}
	admit := func(from, to rank) {
		for _, item := range byRank {
			short := text.ClipMiddle(item.whole, item.short)
			cost := size(item.prefix) + size(short) + 1
			if !opened[item.section] {
				cost += size(l.sections[item.section].title) + len("\n## \n")
			}
			if item.rank >= from && item.rank <= to && cost <= room {
				item.shown, opened[item.section], room = short, true, room-cost
			}
		}
	}
	lengthen := func(upTo rank, factor int) {
		for _, item := range byRank {
			if item.rank <= upTo && item.shown != "" && item.shown != item.whole {
				longer := text.ClipMiddle(item.whole, max(size(item.shown), min(size(item.shown)+room, item.short*factor)))
				item.shown, room = longer, room-(size(longer)-size(item.shown))
			}
		}
	}
	admit(essential, useful)
	lengthen(essential, briefLimit)
	lengthen(important, 2) // no further yet, or one pasted log would crowd out every older instruction
	admit(background, background)
	lengthen(background, briefLimit)
}

func (l *layout) render(heading string) string {
	l.fit(briefLimit - utf8.RuneCountInString(heading))
	var out strings.Builder
	out.WriteString(heading + "\n")
	for i, section := range l.sections {
		var lines []string
		for _, item := range l.items {
			if item.section == i && item.shown == "" {
				section.omitted++
			} else if item.section == i {
				lines = append(lines, item.prefix+item.shown)
			}
		}
		if len(lines) == 0 {
			continue
		}
		if section.omitted > 0 {
			lines = append(lines, "("+text.Number(section.omitted)+" more left out)")
		}
		out.WriteString("\n## " + section.title + "\n" + strings.Join(lines, "\n") + "\n")
	}
	return out.String()
}
