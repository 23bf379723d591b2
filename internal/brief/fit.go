package brief

import (
	"slices"
	"unicode/utf8"
)

// fitter shares the room out among a layout's items.
type fitter struct {
	room   int
	byRank []*item
}

// fit decides what is shown of each item. The rounds alternate between letting more
// items in and lengthening those that are in, so that no long one crowds out the rest.
func (l *layout) fit(room int) {
	const twice, whole = 2, 10
	f := fitter{room: room}
	for _, part := range l.sections {
		// Within a section, what came later matters more.
		for _, entry := range slices.Backward(part.items) {
			entry.shown = ""
			if entry.words != "" {
				f.byRank = append(f.byRank, entry)
			}
		}
	}
	slices.SortStableFunc(f.byRank, func(a, b *item) int { return int(a.rank - b.rank) })
	f.admit(essential, important)
	f.lengthen(essential, twice)
	f.admit(useful, useful)
	f.lengthen(important, twice)
	f.lengthen(essential, whole)
	f.admit(background, background)
	f.lengthen(background, whole)
}

func (f *fitter) admit(from, to rank) {
	for _, entry := range f.byRank {
		if entry.rank >= from && entry.rank <= to {
			f.show(entry, entry.short)
		}
	}
}

func (f *fitter) lengthen(upTo rank, factor int) {
	for _, entry := range f.byRank {
		if entry.rank <= upTo && entry.shown != "" {
			// The marks of a quotation take some of the room.
			possible := size(entry.shown) - size(entry.label) + f.room*9/10
			f.show(entry, min(entry.short*factor, entry.long, possible))
		}
	}
}

// show gives an item so many characters, if that is more than it has and there is room.
func (f *fitter) show(entry *item, limit int) {
	shown := entry.within(limit)
	cost := size(shown) - size(entry.shown)
	if entry.shown == "" {
		cost += len("\n")
	}
	if !entry.home.isShown() {
		cost += size(entry.home.title) + len("\n## \n")
	}
	if cost > 0 && cost <= f.room {
		entry.shown = shown
		f.room -= cost
	}
}

func size(s string) int { return utf8.RuneCountInString(s) }
