package brief

import (
	"path"
	"slices"
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
)

// files adds a list of names on one line, the most telling first.
func (l *layout) files(rank rank, label string, names []string, short int) {
	const offered = 80
	shown := make([]string, min(len(names), offered))
	for i := range shown {
		shown[i] = secret.Shown(text.Path(names[i]))
	}
	cut := func(_ string, limit int) string { return fileList(slices.Clone(shown), len(names), limit) }
	l.add(item{rank: rank, label: label, words: strings.Join(shown, ", "), short: short, long: 2 * short, cut: cut})
}

// fileList makes room by leaving out folders that tell no two names apart, from the last name on, and only then names.
func fileList(names []string, total, limit int) string {
	isTooLong := func() bool { return size(strings.Join(names, ", ")) > limit }
	uses := map[string]int{}
	for _, name := range names {
		uses[path.Base(name)]++
	}
	for at := len(names) - 1; at > 2 && isTooLong(); at-- {
		base := path.Base(names[at])
		if base != names[at] && uses[base] == 1 {
			names[at] = "…/" + base
		}
	}
	for len(names) > 1 && isTooLong() {
		names = names[:len(names)-1]
	}
	if len(names) < total {
		return strings.Join(names, ", ") + " and " + text.Number(total-len(names)) + " more"
	}
	return strings.Join(names, ", ")
}
