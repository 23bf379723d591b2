package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	scriptCommands["repo"] = scriptRepo
	scriptCommands["at"] = scriptAt
	scriptCommands["exits"] = scriptExits
	scriptCommands["json"] = scriptJSON
	scriptCommands["tokens"] = scriptTokens
	scriptCommands["event"] = scriptEvent
	scriptCommands["put"] = scriptPut
}

// repo [GIT-INIT-FLAG...] makes $WORK/repo a repository with coco's folder, commits
// what the script has put there at a date long past, and changes into it.
func scriptRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "repo")
	ts.Check(os.MkdirAll(filepath.Join(dir, ".cocoplus", "run"), 0o700))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", append([]string{"init", "-q"}, args...)...))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("env", "GIT_COMMITTER_DATE="+longBefore, "git", "commit", "-q", "--allow-empty", "-m", "Start"))
}

// at TIME sets the clock of coco and of git.
func scriptAt(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range []string{"COCO_NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"} {
		ts.Setenv(name, args[0])
	}
}

// exits STATUS PROGRAM [ARG...] is exec with an exact exit status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// json PATH VALUE [PATH VALUE]... compares parts of the last output, by gjson
// path, with their text. A null is "null", and an absent key is a failure.
func scriptJSON(ts *testscript.TestScript, _ bool, args []string) {
	output := ts.ReadFile("stdout")
	if !json.Valid([]byte(output)) || len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("want JSON output and PATH VALUE pairs")
	}
	for ; len(args) > 0; args = args[2:] {
		found := gjson.Get(output, args[0])
		got := gjson.Get(found.Raw, "@ugly").Raw
		if found.Type == gjson.String {
			got = found.Str
		}
		if !found.Exists() || got != args[1] {
			ts.Fatalf("%s is %q, want %q", args[0], got, args[1])
		}
	}
}

// put FILE TEXT writes a file; TEXT may use Go's escapes.
func scriptPut(ts *testscript.TestScript, _ bool, args []string) {
	content, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o644))
}

// scriptSession is $SESSION, or s1, and its transcript.
func scriptSession(ts *testscript.TestScript) (id, transcript string) {
	id = cmp.Or(ts.Getenv("SESSION"), "s1")
	return id, filepath.Join(ts.Getenv("WORK"), filepath.Base(id)+".jsonl")
}

// tokens N|compacted... appends Claude Code rows to the session's transcript.
func scriptTokens(ts *testscript.TestScript, _ bool, args []string) {
	id, transcript := scriptSession(ts)
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	ts.Check(err)
	defer file.Close()
	for _, arg := range args {
		row := `{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":12000}}` + "\n"
		if arg != "compacted" {
			tokens, err := strconv.Atoi(arg)
			ts.Check(err)
			row = assistantRow(id, cmp.Or(ts.Getenv("MODEL"), "claude-opus-5-6"), tokens)
		}
		_, err := file.WriteString(row)
		ts.Check(err)
	}
}

func assistantRow(session, model string, tokens int) string {
	return fmt.Sprintf(`{"isSidechain":false,"message":{"model":%q,"role":"assistant","usage":{"input_tokens":5,"cache_creation_input_tokens":95,`+
		`"cache_read_input_tokens":%d,"output_tokens":50}},"type":"assistant","sessionId":%q,"version":"2.1.358"}`+"\n", model, tokens-100, session)
}

// event NAME [KEY=TEXT | KEY:=JSON]... sends a Claude Code event from the present
// folder through `coco hook claude`, which must exit 0 with nothing on stderr.
// A key may be dotted, and a relative file_path is taken from that folder.
func scriptEvent(ts *testscript.TestScript, _ bool, args []string) {
	id, transcript := scriptSession(ts)
	payload := map[string]any{"hook_event_name": args[0], "session_id": id, "transcript_path": transcript, "cwd": ts.MkAbs(".")}
	for _, arg := range args[1:] {
		key, text, _ := strings.Cut(arg, "=")
		var value any = text
		if name, raw := strings.CutSuffix(key, ":"); raw {
			key, value = name, json.RawMessage(text)
		}
		setDotted(payload, key, value)
	}
	encoded, err := json.Marshal(payload)
	ts.Check(err)
	file := filepath.Join(ts.Getenv("WORK"), ".event.json")
	ts.Check(os.WriteFile(file, encoded, 0o644))
	ts.Check(ts.Exec("sh", "-c", `exec coco hook claude <"$0"`, file))
	stderr := ts.ReadFile("stderr")
	if stderr != "" {
		ts.Fatalf("the hook wrote to stderr: %s", stderr)
	}
}

func setDotted(object map[string]any, key string, value any) {
	first, rest, nested := strings.Cut(key, ".")
	if !nested {
		object[key] = value
		return
	}
	inner, exists := object[first].(map[string]any)
	if !exists {
		inner = map[string]any{}
		object[first] = inner
	}
	setDotted(inner, rest, value)
}
