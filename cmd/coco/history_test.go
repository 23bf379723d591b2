package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	scriptCommands["runs"] = scriptRuns
	scriptCommands["checks"] = scriptChecks
	scriptCommands["writes"] = scriptWrites
	scriptCommands["stepid"] = scriptStepID
	scriptCommands["settle"] = func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(settle(ts.Getenv("WORK"))) }
}

// runs COMMAND is the agent running a command between its hooks. The output is the last hook's.
func scriptRuns(ts *testscript.TestScript, _ bool, args []string) {
	call := []string{"tool_name=Bash", "tool_input.command=" + args[0]}
	scriptEvent(ts, false, append([]string{"PreToolUse"}, call...))
	ts.Check(ts.Exec("sh", "-c", args[0]))
	scriptEvent(ts, false, append([]string{"PostToolUse"}, call...))
}

// checks green|red COMMAND [SCRIPT] is the agent running a check. The script stands in for what the command does to files.
func scriptChecks(ts *testscript.TestScript, _ bool, args []string) {
	call := []string{"tool_name=Bash", "tool_input.command=" + args[1]}
	scriptEvent(ts, false, append([]string{"PreToolUse"}, call...))
	if len(args) > 2 {
		ts.Check(ts.Exec("sh", "-c", args[2]))
	}
	end := []string{"PostToolUse", "tool_response.stdout=# pass 2\n# fail 0"}
	if args[0] == "red" {
		end = []string{"PostToolUseFailure", "error=Exit code 1\nnot ok 1 - total\n# fail 1"}
	}
	scriptEvent(ts, false, append(end, call...))
}

// writes FILE TEXT is the agent writing a file with its edit tool, between its hooks.
func scriptWrites(ts *testscript.TestScript, _ bool, args []string) {
	call := []string{"tool_name=Write", "tool_input.file_path=" + args[0], "tool_input.content=" + args[1]}
	scriptEvent(ts, false, append([]string{"PreToolUse"}, call...))
	scriptPut(ts, false, args)
	scriptEvent(ts, false, append([]string{"PostToolUse"}, call...))
}

// stepid NAME [PATH...] sets a variable to the id of the latest step that changed files.
func scriptStepID(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("coco", append([]string{"history", "--json"}, args[1:]...)...))
	ts.Setenv(args[0], gjson.Get(ts.ReadFile("stdout"), "steps.0.id").Str)
}

// settle returns once the file system's clock has left the tick of every earlier
// write, so that the history takes git's word for committed files and reads none.
func settle(dir string) error {
	const ticks = 25 * time.Millisecond
	probe := filepath.Join(dir, "probe")
	var first, last time.Time
	for last.Sub(first) < ticks {
		if err := os.WriteFile(probe, []byte{0}, 0o600); err != nil {
			return err
		}
		info, err := os.Stat(probe)
		if err != nil {
			return err
		}
		first, last = cmp.Or(first, info.ModTime()), info.ModTime()
	}
	return nil
}

// testAgent plays Claude Code's side of a session in a testTree.
type testAgent struct {
	*testTree
	session string
	calls   int
}

type toolInput struct {
	Command string `json:"command,omitempty"`
	File    string `json:"file_path,omitempty"`
}

func (a *testAgent) eventText(name, tool string, input toolInput) string {
	payload, err := json.Marshal(struct {
		Session string    `json:"session_id"`
		Dir     string    `json:"cwd"`
		Name    string    `json:"hook_event_name"`
		Prompt  string    `json:"prompt"`
		Tool    string    `json:"tool_name"`
		ID      string    `json:"tool_use_id"`
		Input   toolInput `json:"tool_input"`
	}{a.session, a.dir, name, "Add CSV export to orders", tool, fmt.Sprint("call", a.calls), input})
	a.check(err)
	return string(payload)
}

// event returns what the user is told.
func (a *testAgent) event(name, tool string, input toolInput) string {
	a.t.Helper()
	return gjson.Get(a.hook(a.eventText(name, tool, input)), "systemMessage").Str
}

func (a *testAgent) prompt() string { return a.event("UserPromptSubmit", "", toolInput{}) }

func (a *testAgent) call(tool string, input toolInput, act func()) string {
	a.t.Helper()
	a.calls++
	said := a.event("PreToolUse", tool, input)
	act()
	return said + a.event("PostToolUse", tool, input)
}

func (a *testAgent) runs(command string) string {
	a.t.Helper()
	return a.call("Bash", toolInput{Command: command}, func() { a.sh(command) })
}

func (a *testAgent) writes(name, content string) string {
	a.t.Helper()
	return a.call("Write", toolInput{File: a.path(name)}, func() { a.write(name, content, 0o644) })
}

func (r *testTree) sh(script string) {
	r.t.Helper()
	r.must("sh", "-c", script)
}

// everything is every byte and mode of the files and folders, and the whole of the staging.
func (r *testTree) everything() string {
	var folders strings.Builder
	r.check(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == ".git" || entry.Name() == ".cocoplus" {
			return fs.SkipDir
		}
		info, err := os.Lstat(path)
		if err == nil {
			fmt.Fprintln(&folders, strings.TrimPrefix(path, r.dir), info.Mode())
		}
		return err
	}))
	return r.files() + folders.String() + r.must("sh", "-c", `git ls-files --stage -v && git ls-files --stage | cut -d' ' -f2 | git cat-file --batch`)
}

// prose is text that shares no word with that of another subject.
func prose(subject string, lines int) string {
	var text strings.Builder
	for line := range lines {
		fmt.Fprintf(&text, "%s%d %[1]sfirst%[2]d %[1]ssecond%[2]d\n", subject, line)
	}
	return text.String()
}
