package app

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/text"
)

// diffStat counts the lines of a diff.
type diffStat struct {
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Stat    []fileStat `json:"stat"`
}

type fileStat struct {
	Path    string  `json:"path"`
	From    *string `json:"from"`
	Added   int     `json:"added"`
	Removed int     `json:"removed"`
	Binary  bool    `json:"binary"`
}

func statOf(patch string) diffStat {
	stat := diffStat{Stat: []fileStat{}}
	for file := range git.ReadPatch(patch) {
		added, removed := file.Count()
		stat.Added, stat.Removed = stat.Added+added, stat.Removed+removed
		stat.Stat = append(stat.Stat, fileStat{file.Path, orNull(file.From), added, removed, file.IsBinary})
	}
	return stat
}

func (f fileStat) name(limit int) string {
	if f.From != nil {
		return text.ClipMiddle(text.Path(*f.From)+" => "+text.Path(f.Path), limit)
	}
	return text.ClipMiddle(text.Path(f.Path), limit)
}

// print lays it out as `git diff --stat` does.
func (d diffStat) print(out *screen.Screen) {
	if len(d.Stat) == 0 {
		return
	}
	nameLimit, nameWidth, countWidth, most := out.Width*2/3, 0, 0, 1
	counts := make([]string, len(d.Stat))
	for at, file := range d.Stat {
		if counts[at] = fmt.Sprint(file.Added + file.Removed); file.Binary {
			counts[at] = "Bin"
		}
		nameWidth, countWidth = max(nameWidth, text.Columns(file.name(nameLimit))), max(countWidth, len(counts[at]))
		most = max(most, file.Added+file.Removed)
	}
	room := min(max(out.Width-nameWidth-countWidth-len("  |   "), 6), most)
	bar := func(sign string, lines int) string { return strings.Repeat(sign, max(lines*room/most, min(lines, 1))) }
	for at, file := range d.Stat {
		name := file.name(nameLimit)
		line := screen.Compose(" %s%s | %*s", name, strings.Repeat(" ", nameWidth-text.Columns(name)), countWidth, counts[at])
		if file.Added+file.Removed > 0 {
			line += " " + screen.Good(bar("+", file.Added)) + screen.Paint(bar("-", file.Removed), color.FgRed)
		}
		out.Say("%s", line)
	}
	out.Say(" %s changed, %s(+), %s(-)", text.Count(len(d.Stat), "file"), text.Count(d.Added, "insertion"), text.Count(d.Removed, "deletion"))
}
