package shell

import (
	"strconv"
	"strings"
)

// reportsFailure recognises a line with which a test runner, a compiler or a
// linter says that it failed. It is strict, as it overrules an exit status of
// 0 and passing tests log errors too.
func reportsFailure(line string) bool {
	return hasFailureMark(line) || countsFailures(line) || isDiagnostic(line)
}

func hasFailureMark(line string) bool {
	return line == "FAIL" || hasAnyPrefix(line, "--- FAIL", "FAIL\t", "FAIL ", "FAIL:", "FAILED ", "FAILURE: ", "FAILURES!", "not ok ", "(fail) ",
		"panic: ", "error[E", "error: could not compile", "error: test failed", "error TS", "error during build", "Failed to compile", "Failed!  -",
		"npm ERR! ", "npm error ", "ELIFECYCLE", "BUILD FAILED", "Build FAILED", "** BUILD FAILED", "** TEST FAILED", "[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal") ||
		strings.HasPrefix(line, "make") && strings.Contains(line, ": *** ")
}

// countsFailures recognises summaries such as "2 failed, 7 passed" and "Failures: 2".
func countsFailures(line string) bool {
	if len(line) > 160 || !containsAny(line, "ail rror") {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t,;|()=.", r) })
	for i := 1; i < len(words); i++ {
		if isCount(words[i-1]) && among(words[i], "failed failing fail failure failures error errors") ||
			among(words[i-1], "failed: failures: errors:") && isCount(words[i]) {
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
	place, message, found := strings.Cut(line, ": ")
	if !found || strings.Contains(place, " ") {
		return strings.Contains(line, " - error TS")
	}
	form := shape(place)
	located := strings.HasSuffix(form, ":9") || strings.HasSuffix(form, "(9,9)")
	return strings.HasSuffix(form, ".go:9:9") || located && hasAnyPrefix(message, "error", "fatal error")
}
