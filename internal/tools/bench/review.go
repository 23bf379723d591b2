package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"coco/internal/tools/chromium"
)

// reviewCases write the page of a long run, and open that of a shorter one in Chromium. BENCH_STEPS sets the long one's length.
func reviewCases(l *lab) []*benchCase {
	steps := longRunSteps()
	opened := min(steps, 500)
	review := func(page string) process {
		return process{dir: l.path("review"), args: []string{l.coco, "review", "--out", l.path(page)}}
	}
	playLongRun(l, "review", steps, func(step int) {
		if step == opened {
			l.time(review("short.html"))
		}
	})
	l.write("blank.html", "")
	browser := must(chromium.Start(l.path("chromium")))
	l.cleanups = append(l.cleanups, browser.Close)
	check(browser.Resize(1280, 900, false))
	open := func(page string, steps int) *benchCase {
		return &benchCase{name: fmt.Sprintf("Chromium draws the page of %d steps", steps), prepare: func() process {
			return process{play: func() time.Duration {
				elapsed := must(browser.Open(l.path(page)))
				if drawn := must(browser.Eval(`document.querySelectorAll('.step').length`)).Int(); int(drawn) != steps {
					panic(fmt.Sprintf("the page has %d of %d steps; the machine is too busy", drawn, steps))
				}
				must(browser.Open(l.path("blank.html"))) // or it would go on drawing diffs during the next case
				return elapsed
			}}
		}}
	}
	l.time(review("long.html"))
	write := &benchCase{name: fmt.Sprintf("review of %d steps", steps), expect: "Wrote", prepare: func() process { return review("long.html") }}
	write.note = func() string {
		page := string(must(os.ReadFile(l.path("long.html"))))
		return fmt.Sprintf("%d hunks in %.1f MB", strings.Count(page, `"number":1,"old"`), float64(len(page))/1e6)
	}
	report := &benchCase{name: fmt.Sprintf("report of %d steps", steps), expect: "Files changed", prepare: func() process {
		return process{dir: l.path("review"), args: []string{l.coco, "report"}}
	}}
	return []*benchCase{write, report, open("short.html", opened), open("long.html", steps)}
}
