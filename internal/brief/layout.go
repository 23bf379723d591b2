package brief

import (
	"slices"
	"strings"

	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/text"
)

// rank orders the brief's items; the lower is kept first.
type rank int

const (
	essential rank = iota
	vital
	important
	useful
	background
)

// item is one entry. It goes in whole if there is room, else shortened, else not at all.
type item struct {
	rank  rank
	label string // coco's own words before it
	words string
	// short is its length in characters when room is scarce, and long the most that it is worth (0: four times that).
	short, long int
	// cut shortens it; nil keeps both ends.
	cut func(words string, limit int) string

	home  *section
	shown string
	// stands is how many entries it counts as when it is left out.
	stands int
}

type section struct {
	title string
	items []*item
}

// layout collects a brief's items and fits them to a size.
type layout struct {
	sections []*section
}

func (l *layout) section(title string) { l.sections = append(l.sections, &section{title: title}) }

// omit holds the place of entries that are not offered.
func (l *layout) omit(count int) { l.put(item{stands: count}) }

func (l *layout) put(entry item) {
	entry.home = l.sections[len(l.sections)-1]
	entry.home.items = append(entry.home.items, &entry)
}

// add masks before anything is cut: half a credential would no longer be recognised.
func (l *layout) add(entry item) {
	entry.words = strings.TrimSpace(secret.Shown(strings.NewReplacer("\u2028", "\n", "\u2029", "\n").Replace(entry.words)))
	if entry.words == "" {
		return
	}
	if entry.long == 0 {
		entry.long = 4 * entry.short
	}
	if entry.cut == nil {
		entry.cut = text.ClipMiddle
	}
	entry.stands = 1
	l.put(entry)
}

// line adds an entry of a list, on one line.
func (l *layout) line(rank rank, words string, short int) {
	l.add(item{rank: rank, label: "- ", words: words, short: short, long: 2 * short, cut: onOneLine})
}

func onOneLine(words string, limit int) string { return text.ClipMiddle(text.Line(words), limit) }

// list adds a section of entries, oldest first. The latest few have the given rank, and the rest background.
func (l *layout) list(title string, entries []string, latest int, rank rank) {
	const offered = 40
	l.section(title)
	l.omit(max(len(entries)-offered, 0))
	entries = entries[max(len(entries)-offered, 0):]
	for i, entry := range entries {
		if i < len(entries)-latest {
			l.line(background, entry, 160)
		} else {
			l.line(rank, entry, 220)
		}
	}
}

// within is the item in at most about limit characters. Words of several lines are
// quoted and their headings made bold, so that none of them can pass for a heading of the brief.
func (entry *item) within(limit int) string {
	words := entry.cut(entry.words, limit)
	if !strings.Contains(words, "\n") && (entry.label != "" || !text.HasAnyPrefix(words, "#", "- ")) {
		return entry.label + words
	}
	var lines []string
	if entry.label != "" {
		lines = append(lines, strings.TrimSpace(entry.label))
	}
	for line := range strings.SplitSeq(words, "\n") {
		if title, isHeading := strings.CutPrefix(line, "## "); isHeading || line == prompt.BriefHeading {
			line = "**" + strings.TrimPrefix(title, "# ") + "**"
		}
		if strings.TrimSpace(line) != "" {
			lines = append(lines, "> "+strings.TrimRight(line, " \t"))
		}
	}
	return strings.Join(lines, "\n")
}

func (l *layout) render(heading string, limit int) string {
	l.fit(limit - size(heading))
	var out strings.Builder
	out.WriteString(heading + "\n")
	for _, part := range l.sections {
		if part.isShown() {
			out.WriteString("\n## " + part.title + "\n" + strings.Join(part.lines(), "\n") + "\n")
		}
	}
	return out.String()
}

func (s *section) isShown() bool {
	return slices.ContainsFunc(s.items, func(entry *item) bool { return entry.shown != "" })
}

// lines says where entries were left out, so that those on either side do not seem to follow each other.
func (s *section) lines() []string {
	var lines []string
	omitted := 0
	for at, entry := range s.items {
		if entry.shown == "" {
			omitted += entry.stands
		}
		if omitted > 0 && (entry.shown != "" || at == len(s.items)-1) {
			lines = append(lines, "- ("+text.Number(omitted)+" more left out)")
			omitted = 0
		}
		if entry.shown != "" {
			lines = append(lines, entry.shown)
		}
	}
	return lines
}
