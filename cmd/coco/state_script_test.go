package main

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"coco/internal/workspace"
)

func init() {
	scriptCommands["private"] = scriptPrivate
	scriptCommands["hookerrors"] = scriptHookErrors
}

// private sets $STATE to the state folder, and $PRIVATE to the present work tree's share of it.
func scriptPrivate(ts *testscript.TestScript, _ bool, _ []string) {
	ws, err := workspace.Find(ts.MkAbs("."))
	if err != nil {
		ws = workspace.Plain(ts.MkAbs("."))
	}
	ts.Setenv("STATE", scriptState(ts))
	ts.Setenv("PRIVATE", filepath.Join(scriptState(ts), ws.Key().Name()))
}

func scriptState(ts *testscript.TestScript) string {
	return filepath.Join(ts.Getenv("XDG_STATE_HOME"), "coco")
}

// hookerrors prints the faults that hooks have logged in any work tree. With ! there must be none.
func scriptHookErrors(ts *testscript.TestScript, negated bool, _ []string) {
	logs, err := filepath.Glob(filepath.Join(scriptState(ts), workspace.Key{Repository: "*", Tree: "*"}.Name(), workspace.ErrorLog))
	ts.Check(err)
	var logged []byte
	for _, log := range logs {
		content, err := os.ReadFile(log)
		ts.Check(err)
		logged = append(logged, content...)
	}
	if negated != (len(logged) == 0) {
		ts.Fatalf("the hooks logged %q", logged)
	}
	_, _ = ts.Stdout().Write(logged)
}
