package main

import (
	"strings"
	"testing"
)

// TestGoodPartPageShowsWhatCocoPrints plays the run that the page is about, and then its examples in order.
func TestGoodPartPageShowsWhatCocoPrints(t *testing.T) {
	t.Parallel()
	a := &testAgent{testTree: newTestTree(t, t.TempDir()), session: "s1"}
	at := func(time string) { a.env = append(a.env, "COCO_NOW=2026-03-10T"+time+":00Z") }
	invoice := func(total, tax, days string) string {
		return "const total = " + total + ";\nconst tax = " + tax + ";\n// 3\n// 4\n// 5\n// 6\n// 7\n// 8\n// 9\n// 10\n// 11\nconst daysToPay = " + days + ";\n"
	}
	test := func(end, result string) {
		const call = `"tool_name":"Bash","tool_input":{"command":"npm test"}`
		a.hook(a.payload("PreToolUse", call))
		a.hook(a.payload(end, call+","+result))
	}
	a.write("invoice.js", invoice("sum", "0", "30"), 0o644)
	a.sh("echo .cocoplus >.gitignore && git add . && git commit -qm Start")
	a.hook(a.payload("UserPromptSubmit", `"prompt":"Round the totals"`))
	a.writes("invoice.js", invoice("round(sum)", "0", "30"))
	test("PostToolUse", `"tool_response":{"stdout":"# pass 2"}`)
	a.runs(`git commit -qam "Round the totals"`)
	at("12:10")
	a.hook(a.payload("UserPromptSubmit", `"prompt":"Add tax to the invoice"`))
	a.writes("invoice.js", invoice("round(sum)", "0.2", "7"))
	at("12:15")
	a.writes("footer.js", "export const footer = 'Thank you';\n")
	at("12:20")
	test("PostToolUseFailure", `"error":"Exit code 1\nnot ok 1 - terms"`)
	for _, example := range examplesOn(t, "good-part.md") {
		for _, run := range strings.Split(example, "\n$ ")[1:] {
			playExample(t, a, run)
		}
	}
}
