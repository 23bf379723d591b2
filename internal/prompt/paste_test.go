package prompt

import (
	"fmt"
	"strings"
	"testing"
)

func TestTracesAndDrawingsAreCutToTheirEnds(t *testing.T) {
	for name, form := range map[string]string{
		"JavaScript":   "at handleError%d (/app/src/job.js:12:5)",
		"a browser":    "handle%d @ job.js:12",
		"Java":         "\tat com.shop.Job.step%d(Job.java:12)",
		"C#":           "   at Shop.Job.Step%d() in C:\\shop\\Job.cs:line 12",
		"Python":       "  File \"/app/job.py\", line %d, in run\n    step()\n    ^^^^^^",
		"Go":           "main.step%d(0x1, 0x2)\n\t/app/job.go:12 +0x1d",
		"Ruby":         "\tfrom /app/job.rb:%d:in 'run'",
		"Rust":         "  %d: job::step\n             at ./src/job.rs:12:5",
		"gdb":          "#%d  0x00005555 in step () at job.c:12",
		"a box":        "║ row %d ║",
		"a tree":       "│   ├── file%d.go",
		"a plain box":  "+------+\n|   %d  |",
		"a plain tree": "|-- file%d.go",
	} {
		typed := "The export dies:\nTypeError: total is undefined\n"
		for i := range 30 {
			typed += fmt.Sprintf(form, i) + "\n"
		}
		typed += "Find the cause."
		got := Excerpt(typed, 4000)
		if strings.Count(got, "\n") > 10 || !strings.Contains(got, gap) || Excerpt(got, 4000) != got {
			t.Errorf("%s was cut to:\n%s", name, got)
		}
		if !strings.HasPrefix(got, "The export dies:\nTypeError: total is undefined\n") || !strings.HasSuffix(got, "\nFind the cause.") {
			t.Errorf("%s lost the request:\n%s", name, got)
		}
	}
}

func TestWhatOnlyLooksLikeATraceStaysWhole(t *testing.T) {
	for _, form := range []string{"| row %d | 12 |", "at step %d the job should stop", "- src/job%d.go:12 needs a check", "- src/job%d.go:12", "#%d needs a review", "http://localhost:80%d", "Step %d ── then rest"} {
		typed := "Go through these:"
		for i := range 10 {
			typed += "\n" + fmt.Sprintf(form, i)
		}
		if got := Excerpt(typed, 4000); got != typed {
			t.Errorf("cut to:\n%s", got)
		}
	}
}

func TestAWarningThatRepeatsIsKeptWholeOnce(t *testing.T) {
	typed := "It works, but the console is full:\n"
	for i := range 40 {
		typed += fmt.Sprintf("app.js:23 Warning: Found two rows of the table with the same key, %d. %sSee the guide.\n", i, strings.Repeat("Keys should differ. ", 10))
	}
	got := Excerpt(typed+"Can you quieten it?", 3000)
	if len(got) > 1200 || !strings.Contains(got, "See the guide.") || !strings.HasSuffix(got, "quieten it?") {
		t.Errorf("cut to:\n%s", got)
	}
}
