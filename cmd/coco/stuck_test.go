package main

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// These play longer passages with the agent command, and so assert that coco stays silent.
func init() {
	scriptCommands["attempts"] = scriptAttempts
	scriptCommands["mending"] = scriptMending
	scriptCommands["fix"] = scriptFix
	scriptCommands["cycle"] = scriptCycle
}

func scriptNumber(ts *testscript.TestScript, arg string) int {
	number, err := strconv.Atoi(arg)
	ts.Check(err)
	return number
}

// attempts FIRST LAST edits a file and fails a test for each number, which is in the message.
func scriptAttempts(ts *testscript.TestScript, _ bool, args []string) {
	for n := scriptNumber(ts, args[0]); n <= scriptNumber(ts, args[1]); n++ {
		scriptAgent(ts, false, []string{"writes", "login.go", strconv.Itoa(n)})
		scriptAgent(ts, false, []string{"fails", "go test ./...", "--- FAIL: TestLogin got " + strconv.Itoa(n)})
	}
}

// mending COUNT edits and runs tests, of which one fewer fails each time.
func scriptMending(ts *testscript.TestScript, _ bool, args []string) {
	for n := scriptNumber(ts, args[0]); n > 0; n-- {
		scriptAgent(ts, false, []string{"writes", "app.py", strconv.Itoa(n)})
		scriptAgent(ts, false, []string{"fails", "pytest", strings.Repeat("FAILED test_app.py\n", n)})
	}
}

// fix FILE WORDS edits a file and ends the turn.
func scriptFix(ts *testscript.TestScript, _ bool, args []string) {
	scriptAgent(ts, false, []string{"writes", args[0], args[1]})
	scriptEvent(ts, false, []string{"Stop", "last_assistant_message=" + args[1]})
}

// cycle COUNT COMMAND... runs the commands in turn, always with one output.
func scriptCycle(ts *testscript.TestScript, _ bool, args []string) {
	for range scriptNumber(ts, args[0]) {
		for _, command := range args[1:] {
			scriptAgent(ts, false, []string{"runs", command, "same"})
		}
	}
}
