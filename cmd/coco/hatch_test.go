package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["agent"] = scriptAgent
	scriptCommands["rewritten"] = scriptRewritten
	scriptCommands["standin"] = scriptStandIn
}

// agent plays Claude Code, and with ! asserts that coco says something in reply.
// Without it, coco must be silent. KEY=VALUE words at the end go to event.
//
//	agent reads FILE | writes FILE TEXT | runs COMMAND OUTPUT | fails COMMAND OUTPUT
//	agent mismatches FILE TEXT | hears COUNT (prompts) | browses COUNT (new files)
func scriptAgent(ts *testscript.TestScript, told bool, args []string) { //nolint:unparam // the scripts pass true
	send := func(name string, extra []string, fields ...string) {
		scriptEvent(ts, false, append(append([]string{name}, fields...), extra...))
		reply := ts.ReadFile("stdout")
		if (reply != "") != told {
			ts.Fatalf("want a reply: %v; got %q", told, reply)
		}
	}
	file := "tool_input.file_path=" + ts.MkAbs(args[1])
	count, _ := strconv.Atoi(args[1])
	switch args[0] {
	case "reads":
		send("PostToolUse", args[2:], "tool_name=Read", file)
	case "writes":
		scriptPut(ts, false, args[1:3])
		send("PostToolUse", args[3:], "tool_name=Write", file, "tool_input.content="+args[2])
	case "runs":
		send("PostToolUse", args[3:], "tool_name=Bash", "tool_input.command="+args[1], "tool_response.stdout="+args[2])
	case "fails":
		send("PostToolUseFailure", args[3:], "tool_name=Bash", "tool_input.command="+args[1], "error=Exit code 1\n"+args[2])
	case "mismatches":
		send("PostToolBatch", nil, fmt.Sprintf(`tool_calls:=[{"tool_name":"Edit","tool_input":{"file_path":%q,"old_string":%q},"tool_response":%q}]`,
			ts.MkAbs(args[1]), args[2], "<tool_use_error>String to replace not found in file.\nString: "+args[2]+"</tool_use_error>"))
	case "hears":
		for range count {
			send("UserPromptSubmit", args[2:], "prompt=ok")
		}
	case "browses":
		for i := range count {
			name := fmt.Sprintf("many/%d.txt", i)
			scriptPut(ts, false, []string{name, name})
			send("PostToolUse", nil, "tool_name=Read", "tool_input.file_path="+ts.MkAbs(name))
		}
	default:
		ts.Fatalf("unknown verb %q", args[0])
	}
}

// rewritten FILE TEXT is put, dated a second after the file's last write, as a formatter would leave it.
func scriptRewritten(ts *testscript.TestScript, _ bool, args []string) {
	before, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	scriptPut(ts, false, args)
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, before.ModTime().Add(time.Second)))
}

// standin NAME [SCRIPT] puts a program on a PATH that holds only it, coco and
// git. It logs its arguments to $WORK/calls, one call a line, and then runs SCRIPT.
func scriptStandIn(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	bin := filepath.Join(work, ".bin")
	script := "#!/bin/sh\n{ printf " + args[0] + `; printf ' <%s>' "$@"; echo; } >>"$WORK/calls"` + "\n" + strings.Join(args[1:], "\n") + "\n"
	ts.Check(os.WriteFile(filepath.Join(bin, args[0]), []byte(script), 0o755))
	ts.Setenv("PATH", filepath.Dir(binary)+":"+bin)
}
