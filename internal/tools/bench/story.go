package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// longRunSteps is 3,000, unless BENCH_STEPS says otherwise.
func longRunSteps() int {
	if steps, err := strconv.Atoi(os.Getenv("BENCH_STEPS")); err == nil {
		return steps
	}
	return 3000
}

// playLongRun has an agent edit 20 files in turn, with a test run after every 10 steps and a prompt after every 50.
func playLongRun(l *lab, name string, steps int, after func(step int)) {
	s := l.session(l.repository(name, trackedFiles), name)
	for step := 1; step <= steps; step++ {
		s.send(s.through(s.changing()))
		if step%10 == 0 {
			s.send(s.through(shellCall("go test ./...", nil)))
		}
		if step%50 == 0 {
			s.send(s.event("UserPromptSubmit", fmt.Sprintf(`"prompt":"Now rework part %d of the invoice module."`, step/50)))
		}
		after(step)
	}
}

// storyCases read a long run, and one of its files.
func storyCases(l *lab) (cases []*benchCase) {
	steps := longRunSteps()
	playLongRun(l, "story", steps, func(int) {})
	for _, command := range []struct{ args, expect string }{
		{"history", "green"},
		{"history -p", "@@"},
		{"history --json", `"added": 1`},
		{"history " + sourceFile(1), "./fix"},
		{"blame " + sourceFile(1), "Claude Code"},
		{"diff --stat", "files changed"},
	} {
		cases = append(cases, &benchCase{name: fmt.Sprintf("%s, %d steps", command.args, steps), expect: command.expect, prepare: func() process {
			return process{dir: l.path("story"), args: append([]string{l.coco}, strings.Fields(command.args)...)}
		}})
	}
	return cases
}
