package main

import "github.com/rogpeppe/go-internal/testscript"

func init() { scriptCommands["wrote"] = scriptWrote }

// wrote FILE writes a file as the agent would, and sends the event for it.
func scriptWrote(ts *testscript.TestScript, _ bool, args []string) {
	scriptPut(ts, false, []string{args[0], `written\n`})
	scriptEvent(ts, false, []string{"PostToolUse", "tool_name=Write", "tool_input.file_path=" + ts.MkAbs(args[0])})
}
