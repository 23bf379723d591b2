package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["send"] = scriptSend
	scriptCommands["record"] = scriptRecord
}

// send ENTRY EVENT [MEMBERS] sends a payload of the script's session, with any
// further JSON members, through `coco hook ENTRY`, which must leave stderr empty.
func scriptSend(ts *testscript.TestScript, _ bool, args []string) {
	id, transcript := scriptSession(ts)
	members := append([]string{`"hook_event_name":"` + args[1] + `"`, `"session_id":"` + id + `"`,
		`"transcript_path":"` + transcript + `"`, `"cwd":"` + ts.MkAbs(".") + `"`}, args[2:]...)
	file := filepath.Join(ts.Getenv("WORK"), ".payload.json")
	ts.Check(os.WriteFile(file, []byte("{"+strings.Join(members, ",")+"}"), 0o644))
	ts.Check(ts.Exec("sh", "-c", `exec coco hook "$1" <"$0"`, file, args[0]))
	stderr := ts.ReadFile("stderr")
	if stderr != "" {
		ts.Fatalf("the hook wrote to stderr: %s", stderr)
	}
}

// record ROW... appends rows to $TRANSCRIPT, or to the session's transcript.
func scriptRecord(ts *testscript.TestScript, _ bool, args []string) {
	_, transcript := scriptSession(ts)
	named := ts.Getenv("TRANSCRIPT")
	if named != "" {
		transcript = named
	}
	ts.Check(os.MkdirAll(filepath.Dir(transcript), 0o755))
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	ts.Check(err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(args, "\n") + "\n")
	ts.Check(err)
}
