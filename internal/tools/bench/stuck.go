package main

import (
	"fmt"
	"strings"
)

// stuckCases are the hooks that read the most text: a red run, a long command and a pasted error.
func stuckCases(l *lab) []*benchCase {
	s := l.session(l.repository("repo-stuck", 50), "stuck")
	run := func(command, output string) process {
		return s.afterTool("Bash", fmt.Sprintf(`{"command":%q}`, command), fmt.Sprintf(`{"stdout":"%s","stderr":""}`, output), 600)
	}
	heredoc := func(size int) string {
		return "cat > /dev/null <<'EOF'\n" + strings.Repeat("a line of text\n", size/15) + "EOF"
	}
	return []*benchCase{
		{name: "a red run behind a pipe, 30 KB of output", prepare: func() process {
			s.send(s.edit(1, 1200))
			return run("go test ./... 2>&1 | tail -400", filler(30_000)+fmt.Sprintf("--- FAIL: TestTotal got %d", s.calls))
		}},
		{name: "a heredoc of 100 KB", prepare: func() process { return run(heredoc(100_000), fmt.Sprint(s.calls)) }},
		{name: "a heredoc of 1 MB", prepare: func() process { return run(heredoc(1_000_000), fmt.Sprint(s.calls)) }},
		{name: "a prompt that pastes the error again", prepare: func() process {
			s.send(s.edit(1, 1200))
			return s.event("UserPromptSubmit", `"prompt":"It still fails.\nTypeError: total is not a number\n`+filler(4000)+`"`)
		}},
	}
}
