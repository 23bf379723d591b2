package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["past"] = scriptPast
	scriptCommands["recorded"] = scriptRecorded
}

// past KIND TEXT [OUTPUT] adds to the session's transcript in Claude Code's own folder, and fires no hook.
// KIND is user, scheduled, agent, ran or failed. The new row follows the last one, or the one numbered $AFTER.
func scriptPast(ts *testscript.TestScript, _ bool, args []string) {
	id, _ := scriptSession(ts)
	path := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "any", id+".jsonl")
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	rows, _ := os.ReadFile(path) // a new session has none
	quoted := func(s string) []byte {
		encoded, err := json.Marshal(strings.ReplaceAll(s, `\n`, "\n"))
		ts.Check(err)
		return encoded
	}
	add := func(role, more, content string) {
		before := strings.Count(string(rows), "\n")
		rows = fmt.Appendf(rows, `{"type":%q,"uuid":"%s-%d","parentUuid":"%[2]s-%[4]s","sessionId":%[2]q,"cwd":%[5]s,"timestamp":%q,%s"message":{"role":%[1]q,"content":%[8]s}}`+"\n",
			role, id, before+1, cmp.Or(ts.Getenv("AFTER"), strconv.Itoa(before)), quoted(ts.MkAbs(".")), ts.Getenv("COCO_NOW"), more, content)
		ts.Setenv("AFTER", "")
	}
	switch kind, words := args[0], quoted(args[1]); kind {
	case "user":
		add("user", "", string(words))
	case "scheduled":
		add("user", `"isMeta":true,"permissionMode":"auto",`, string(words))
	case "agent":
		add("assistant", "", fmt.Sprintf(`[{"type":"text","text":%s}]`, words))
	case "ran", "failed":
		call := fmt.Sprint("toolu_", len(rows))
		add("assistant", "", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%s}}]`, call, words))
		add("user", "", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%s}]`, call, kind == "failed", quoted(args[2])))
	default:
		ts.Fatalf("unknown kind %q", kind)
	}
	ts.Check(os.WriteFile(path, rows, 0o644))
}

// recorded AGENT FILE puts the session that was recorded from a real client in a file, as if it had run in the present folder.
func scriptRecorded(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := os.ReadFile(filepath.Join("..", "..", "internal", "agent", "testdata", args[0], "session.jsonl"))
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(args[1]), 0o755))
	ts.Check(os.WriteFile(args[1], []byte(strings.ReplaceAll(string(rows), "/home/dev/project", ts.MkAbs("."))), 0o644))
}

// The first example of each page is a part of what a script sees coco print.
func TestBriefAndRecallPagesShowRealOutput(t *testing.T) {
	for page, script := range map[string]string{"brief.md": "brief/compaction.txtar", "recall.md": "recall/search.txtar"} {
		example := strings.TrimPrefix(examplesOn(t, page)[0], "\n$ ") + "\n"
		command, output, _ := strings.Cut(example, "\n")
		commands, golden, _ := strings.Cut(readPage(t, filepath.Join("testdata", "script", script)), "-- want --\n")
		if output == "" || !strings.Contains(commands, "exec "+command+"\n") {
			t.Errorf("%s does not run the example of %s, %q", script, page, command)
		}
		for part := range strings.SplitSeq(output, "…\n") {
			if !strings.Contains(golden, part) {
				t.Errorf("%s shows what coco does not print:\n%s", page, part)
			}
		}
	}
}
