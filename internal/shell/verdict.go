package shell

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/text"
)

// reportsFailure recognises a line with which a test runner, a compiler or a
// linter says that it failed. It is strict, as it overrules an exit status of
// 0 and passing tests log errors too.
func reportsFailure(line string) bool {
	return isVerdict(line) || isVerdict(withoutTaskLabel(line))
}

func isVerdict(line string) bool {
	return line != "" && (hasFailureMark(line) || countsFailures(line) || isDiagnostic(line))
}

// withoutTaskLabel is what follows a task runner's "[lint] " or "web:test: ", if there is one.
func withoutTaskLabel(line string) string {
	label, rest, _ := strings.Cut(line, " ")
	bracketed := strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]")
	if bracketed || strings.HasSuffix(label, ":") && strings.Count(label, ":") > 1 {
		return strings.TrimSpace(rest)
	}
	return ""
}

var failureMarks = []string{
	"--- FAIL", "FAIL\t", "FAIL ", "FAIL:", "panic: ", // Go, Jest, Vitest
	"FAILED ", "E   ", // pytest, unittest
	"error[E", "test result: FAILED", // Cargo
	"(fail) ", "error TS", "error during build", "Failed to compile", "npm ERR! ", "npm error ", "ELIFECYCLE", "ERR_PNPM_", "[warn] Code style issues",
	"FAILURE: ", "BUILD FAILED", "BUILD FAILURE", "Failed to execute goal", // Gradle, Maven
	"Build FAILED", "Failed!  -", "** BUILD FAILED", "** TEST FAILED", "Testing failed:", "FAILURES!", "Some tests failed", // .NET, Xcode, PHPUnit, Dart
	"ERROR task failed", "task: Failed to run task", "ninja: build stopped",
}

func hasFailureMark(line string) bool {
	switch {
	case strings.HasPrefix(line, "make"):
		return strings.Contains(line, ": *** ")
	case strings.HasPrefix(line, "error: "):
		return text.HasAnyPrefix(line[len("error: "):], "could not compile", "test failed", "Recipe `", "Script not found") || strings.Contains(line, `" exited with code `)
	case strings.HasPrefix(line, "not ok "):
		return !strings.Contains(line, "# TODO") // TAP's mark for a failure that is expected
	}
	return line == "FAIL" || text.HasAnyPrefix(line, failureMarks...)
}

// countsFailures recognises summaries such as "2 failed, 7 passed" and
// "Failures: 2", but not "task 2 failed": the count is a clause of its own.
func countsFailures(line string) bool {
	const (
		failures text.Words = "failed failing fail failure failures error errors error(s) issues: offense offenses"
		leading  text.Words = "tests test files suites found summary: result: tests: suites: ✖ ✗ × ❌"
	)
	if len(line) > 160 || !hasDigit(line) || !containsAny(line, "ail rror issues: offense") {
		return false
	}
	for clause := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(",;|/=", r) }) {
		open := strings.Index(clause, " (")
		if open >= 0 && strings.Contains(clause[:open], "problem") {
			clause = clause[open+2:]
		}
		words := slices.DeleteFunc(strings.Fields(strings.TrimRight(clause, ". ")), leading.Has)
		if len(words) < 2 {
			continue
		}
		endsThere := len(words) == 2 || among(words[2], "in during detected generated") || words[2][0] == '('
		if isCount(words[0]) && failures.Has(words[1]) && endsThere ||
			among(words[0], "failed: failures: errors: fail") && isCount(words[1]) && len(words) == 2 {
			return true
		}
		if len(words) == 3 && among(words[0], "# ℹ") && words[1] == "fail" && isCount(words[2]) {
			return true // Node's own runner
		}
	}
	return false
}

// hasDigit spares most lines the closer look.
func hasDigit(s string) bool {
	for i := range len(s) {
		if s[i]-'0' < 10 {
			return true
		}
	}
	return false
}

func isCount(word string) bool {
	count, err := strconv.Atoi(word)
	return err == nil && count > 0
}

// isDiagnostic recognises a compiler's "file:line:column: error".
func isDiagnostic(line string) bool {
	place, message, _ := strings.Cut(line, " ")
	if !hasDigit(place) {
		return false
	}
	form := shape(strings.TrimSuffix(place, ":"))
	if !strings.HasSuffix(form, ":9") && !strings.HasSuffix(form, "(9,9)") {
		return false
	}
	if form != "9:9" && strings.Trim(form, "9:.-/TZ") == "" {
		return false // a time of day
	}
	message = strings.TrimLeft(message, " -")
	if strings.Contains(form, ".go:") {
		return strings.HasSuffix(form, ":9:9") // without a column it is a test's log
	}
	return text.HasAnyPrefix(message, "error:", "error ", "fatal error:")
}

// endsInCrash recognises an exception that ended Python or Node.
func endsInCrash(lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1]
	name, _, _ := strings.Cut(last, ":")
	isException := !strings.Contains(name, " ") && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception"))
	return strings.HasPrefix(last, "Node.js v") ||
		isException && slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, `File "`) })
}
