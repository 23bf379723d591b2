package main

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["reviewed"] = scriptReviewed }

// reviewed [ARG...] runs `coco review`, and prints the JSON in its page.
func scriptReviewed(ts *testscript.TestScript, _ bool, args []string) {
	page := ts.Getenv("WORK") + "/review.html"
	ts.Check(ts.Exec("coco", append([]string{"review", "--out", page}, args...)...))
	_, data, _ := strings.Cut(ts.ReadFile(page), `type="application/json">`)
	data, _, _ = strings.Cut(data, "</script>")
	_, err := fmt.Fprint(ts.Stdout(), data)
	ts.Check(err)
}
