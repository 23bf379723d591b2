package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func TestBriefOfALongSession(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	prompt := func(text string) { tree.hook(tree.payload("UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, text))) }
	task := "Move invoice export off the request path.\n\nRequirements:\n" +
		strings.Repeat("Each export is a background job that can be retried without writing a row twice. ", 4) + "Keep the public API unchanged."
	const rule, last = "Never touch the migrations folder, the DBA owns it.", "Now make the retry test pass, then stop."
	prompt(task)
	prompt(rule)
	for i := range 60 {
		prompt(fmt.Sprintf("Next look at handler %d and move its export call behind the queue, the same way as the one before it.", i))
		name := fmt.Sprintf("internal/export/handler_%02d.go", i)
		tree.write(name, "package export\n", 0o644)
		tree.hook(tree.payload("PostToolUse", fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q}`, name)))
		if i%20 == 19 {
			tree.hook(tree.payload("SessionStart", `"source":"compact"`))
		}
	}
	prompt("Here is the log:\n" + strings.Repeat("2026-03-10 worker: job retried after a timeout\n", 400))
	prompt(last)
	tree.hook(tree.payload("PostToolUse", `"tool_name":"TodoWrite","tool_input":{"todos":[{"content":"Queue the handlers","status":"completed"},`+
		`{"content":"Make retries idempotent","status":"in_progress"},{"content":"Document the job","status":"pending"}]}`))
	tree.hook(tree.payload("PostToolUseFailure", fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":"go test ./internal/export"},"error":%q`,
		"Exit code 1\n"+strings.Repeat("=== RUN TestHandler\n", 100)+"--- FAIL: TestRetry\n    retry_test.go:41: want 3 rows, got 6\n"+strings.Repeat("=== RUN TestOther\n", 100)+"FAIL")))

	brief := gjson.Get(tree.hook(tree.payload("SessionStart", `"source":"compact"`)), "hookSpecificOutput.additionalContext").Str
	t.Log(brief)
	for _, want := range []string{"## Task\n> Move invoice export", "Keep the public API unchanged.", rule, last, "(in progress) Make retries idempotent", "Document the job", "want 3 rows, got 6", "more left out"} {
		if !strings.Contains(brief, want) {
			t.Errorf("the brief lacks %q", want)
		}
	}
	requested := tree.coco("resume")
	size := max(utf8.RuneCountInString(brief), utf8.RuneCountInString(requested))
	if size >= 6000 || !strings.Contains(requested, "handler_59.go (new)") {
		t.Errorf("the brief has %d characters, or lacks the latest file:\n%s", size, requested)
	}
}
