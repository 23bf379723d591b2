//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
	"coco/internal/tools/chromium"
)

// reviewPage is a page open in Chromium. Any fault ends the test.
type reviewPage struct {
	*testing.T
	browser *chromium.Browser
	file    string
}

func openReview(t *testing.T, p *rig.Project) reviewPage {
	t.Helper()
	file := filepath.Join(p.Home, "review.html")
	p.Coco("review", "--out", file)
	browser, err := chromium.Start(filepath.Join(p.Home, "chromium"))
	if errors.Is(err, exec.ErrNotFound) {
		rig.SkipOutsideCI(t, err)
	}
	page := reviewPage{t, browser, file}
	page.check(err)
	t.Cleanup(browser.Close)
	page.check(browser.Resize(1280, 900, false))
	_, err = browser.Open(file)
	page.check(err)
	return page
}

func (page reviewPage) check(err error) {
	page.Helper()
	if err != nil {
		page.Fatal(err)
	}
}

func (page reviewPage) eval(expression string) string {
	page.Helper()
	value, err := page.browser.Eval(expression)
	page.check(err)
	return value.String()
}

func (page reviewPage) want(expression, want string) {
	page.Helper()
	if got := page.eval(expression); got != want {
		page.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func textsOf(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.textContent).join('|')`, selector)
}

func TestReviewPageDropsWhatIsTicked(t *testing.T) {
	const (
		prompt = `Add tax and a </script><img src="footer.png" onerror="document.title='broken'"> footer`
		footer = `<b>footer.txt`
	)
	p := projectFor(t, rig.Claude)
	p.Sh(`seq -f 'total line %g' 60 >orders.txt && git add -A && git commit -qm Orders`)
	p.Run(rig.Claude, rig.Session{Prompt: prompt, Steps: []rig.Step{
		{Call: rig.Shell(`sed -i 's/line 25$/line taxed/; s/line 50$/line broken/' orders.txt`), Tokens: 30_000},
		{Call: rig.WriteFile(p.Path(footer), "<script>document.title='broken'</script>\n"), Tokens: 40_000},
		{Call: rig.WriteFile(p.Path("kept.txt"), "kept\n"), Tokens: 50_000, Before: func() { awaitReading(p) }},
		{Text: "The tax is in."},
	}})
	page := openReview(t, p)
	page.want(textsOf(".prompt p"), prompt)
	page.want(textsOf(".closing p"), "The tax is in.")
	page.want(textsOf("mark"), "25|taxed|50|broken")
	page.want(`document.querySelectorAll('.timeline .curve').length`, "1")

	// The mouse ticks the second hunk, and the keys go on from there to the footer's step.
	ids := strings.Fields(page.eval(`[...document.querySelectorAll('.step')].map((step) => step.id).join(' ')`))
	page.check(page.browser.Click(`.hunk[id$=":2"] .tick`))
	page.check(page.browser.Type("jx"))
	line := page.eval(textsOf("#undo-line"))
	if want := fmt.Sprintf("coco undo %s:2 %s", ids[0], ids[1]); line != want {
		t.Fatalf("the page gives %q, want %q", line, want)
	}

	background := `getComputedStyle(document.body).backgroundColor`
	light := page.eval(background)
	page.check(page.browser.Resize(360, 700, true))
	if page.eval(background) == light {
		t.Error("the page has no dark colours")
	}
	page.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	page.want(`document.title.endsWith('coco review')`, "true")
	if len(page.browser.Faults) > 0 || len(page.browser.Requests) != 1 {
		t.Errorf("the page had the faults %q, and loaded %q", page.browser.Faults, page.browser.Requests)
	}

	p.Sh(line)
	if got, want := p.Sh(`ls *.txt; grep -v '[0-9]$' orders.txt; sed -n 50p orders.txt`), "kept.txt\norders.txt\ntotal line taxed\ntotal line 50\n"; got != want {
		t.Errorf("after %q the files are\n%s\nwant\n%s", line, got, want)
	}

	// A fresh page offers only what is left.
	p.Coco("review", "--out", page.file)
	_, err := page.browser.Open(page.file)
	page.check(err)
	page.want(`[...document.querySelectorAll('.work .tick')].map((box) => box.title).join()`,
		fmt.Sprintf("Drop step %s,Drop hunk %[1]s:1,Drop step %s", ids[0], ids[2]))
}

func TestReviewPageCallsOnlyASeenPassGreen(t *testing.T) {
	p := projectFor(t, rig.Claude)
	p.Sh(`printf 'test:\n\t@test ! -e broken\n' >Makefile && git add -A && git commit -qm Test`)
	p.Run(rig.Claude, rig.Session{Prompt: "Add tax", Steps: []rig.Step{
		{Call: rig.Shell(`make test`)},
		{Call: rig.Shell(`touch broken`)},
		{Call: rig.Shell(`make test`)},
		{Call: rig.Shell(`make test >/dev/null 2>&1; echo done`)},
		{Text: "The tax is in."},
	}})
	page := openReview(t, p)
	page.want(textsOf(".event b"), "Passed|Failed|Showed no failure")
	page.want(textsOf(".figure:first-child dd"), "Unproved|showed no failure")
	if len(page.browser.Faults) > 0 {
		t.Errorf("the page had the faults %q", page.browser.Faults)
	}
}
