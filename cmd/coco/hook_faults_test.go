package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func (r *testTree) transcript() string { return filepath.Join(r.work, "transcript.jsonl") }

func (r *testTree) fill(tokens int) {
	file, err := os.OpenFile(r.transcript(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	r.check(err)
	_, err = file.WriteString(assistantRow("s1", "claude-opus-5-6", tokens))
	r.check(errors.Join(err, file.Close()))
}

func (r *testTree) payload(event, fields string) string {
	return fmt.Sprintf(`{"session_id":"s1","cwd":%q,"transcript_path":%q,"hook_event_name":%q,%s}`, r.dir, r.transcript(), event, fields)
}

func (r *testTree) toolCall(number int) string {
	return r.payload("PostToolUse", fmt.Sprintf(`"tool_name":"Bash","tool_use_id":"t%d","tool_input":{"command":"echo %[1]d"},"tool_response":"%[1]d"`, number))
}

// hook sends a payload. Whatever it is, the hook must exit 0 and print nothing but JSON.
func (r *testTree) hook(payload string) string {
	r.t.Helper()
	output, err := r.command(payload, binary, "hook", "claude").CombinedOutput()
	if err != nil || (len(output) > 0 && !json.Valid(output)) {
		r.t.Fatalf("the hook ended with %v and printed %.300q", err, output)
	}
	return string(output)
}

func (r *testTree) hookErrors() string {
	return r.must("find", r.work, "-name", "errors.jsonl", "-exec", "cat", "{}", "+")
}

func TestParallelHooksGiveEachNoticeOnce(t *testing.T) {
	tree := newTestTree(t, t.TempDir())
	tree.hook(tree.payload("UserPromptSubmit", `"prompt":"Add CSV export"`))
	for _, level := range []struct {
		tokens int
		notice string
	}{{245_000, "61% full"}, {285_000, "CRITICAL"}} {
		tree.fill(level.tokens)
		outputs, failures := make([][]byte, 64), make([]error, 64)
		var all sync.WaitGroup
		for i := range outputs {
			all.Go(func() {
				outputs[i], failures[i] = tree.command(tree.toolCall(level.tokens+i), binary, "hook", "claude").Output()
			})
		}
		all.Wait()
		tree.check(errors.Join(failures...))
		notices := 0
		for _, output := range outputs {
			notices += strings.Count(gjson.GetBytes(output, "systemMessage").Str, level.notice)
		}
		if notices != 1 {
			t.Errorf("%q was said %d times\n%s", level.notice, notices, tree.hookErrors())
		}
	}
	brief := tree.coco("resume")
	if !strings.Contains(brief, "Add CSV export") || strings.Contains(tree.hookErrors(), "damaged") {
		t.Errorf("the state is not whole:\n%s\n%s", brief, tree.hookErrors())
	}
}

func TestKilledHooksLeaveTheStateWhole(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	tree.hook(tree.payload("UserPromptSubmit", `"prompt":"Add CSV export"`))
	tree.fill(50_000)
	start := time.Now()
	tree.hook(tree.toolCall(0))
	span := time.Since(start)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 300 {
		payload := tree.toolCall(i)
		if i%2 == 0 { // so that the state keeps changing size
			payload = tree.payload("UserPromptSubmit", fmt.Sprintf(`"prompt":"step %d %s"`, i, strings.Repeat("word ", random.IntN(800))))
		}
		cmd := tree.command(payload, binary, "hook", "claude")
		tree.check(cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	tree.hook(tree.toolCall(1000))
	brief := tree.coco("resume")
	if !strings.Contains(brief, "## Task\nAdd CSV export") || strings.Contains(tree.hookErrors(), "damaged") {
		t.Errorf("the state is not whole:\n%s\n%s", brief, tree.hookErrors())
	}
	log, err := os.ReadFile(tree.path(".cocoplus/hook-log.jsonl"))
	tree.check(err)
	for line := range strings.Lines(string(log)) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has the torn line %q", line)
		}
	}
}

func TestStdinLeftOpen(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	tree.fill(245_000)
	whole := tree.toolCall(1)
	for _, sent := range []string{whole[:len(whole)-1], whole} {
		reader, writer, err := os.Pipe()
		tree.check(err)
		_, err = writer.WriteString(sent)
		tree.check(err)
		cmd := tree.command("", binary, "hook", "claude")
		cmd.Stdin = reader
		if sent != whole { // only the deadline ends this one
			cmd.Env = append(slices.Clone(cmd.Env), "COCO_SLOWDOWN=1")
		}
		output, err := cmd.Output()
		tree.check(errors.Join(err, writer.Close(), reader.Close()))
		warned := strings.Contains(string(output), "61% full")
		if warned != (sent == whole) {
			t.Errorf("for %q the hook printed %q", sent, output)
		}
	}
}

// SIGQUIT takes the way out of a fatal error, which no recover catches.
func TestADirectHookNeverCrashesWithStatusTwo(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	reader, writer, err := os.Pipe()
	tree.check(err)
	defer writer.Close()
	cmd := tree.command("", "sh", "-c", `ulimit -c 0; exec coco hook claude --direct`)
	cmd.Stdin = reader
	tree.check(errors.Join(cmd.Start(), reader.Close()))
	// This is more than a pipe holds, so the write ends only once the hook is reading.
	_, err = writer.WriteString(`{"prompt":"` + strings.Repeat("a", 1<<20))
	tree.check(errors.Join(err, cmd.Process.Signal(syscall.SIGQUIT)))
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		t.Errorf("the hook ended with %v, want a signal", err)
	}
}

func TestClosedStdout(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	tree.fill(245_000)
	reader, writer, err := os.Pipe()
	tree.check(errors.Join(err, reader.Close()))
	cmd := tree.command(tree.toolCall(1), binary, "hook", "claude")
	cmd.Stdout = writer
	tree.check(errors.Join(cmd.Run(), writer.Close()))
}

func TestAnyPayloadExitsZero(t *testing.T) {
	tree := newTestTree(t, t.TempDir())
	for _, payload := range []string{
		"", "null", "[]", "{}", "{not json}", "\x00\xff\xfe", `{"a":` + strings.Repeat("[", 8<<20) + strings.Repeat("]", 8<<20) + "}",
		`{"hook_event_name":"PostToolUse"}`, `{"hook_event_name":7,"session_id":{}}`,
		tree.payload("PostToolBatch", `"tool_calls":[1,null,{"tool_response":[]}]`),
		tree.payload("PostToolUse", `"tool_name":"Edit","tool_input":"x","context_window":{"context_window_size":-1e99}`),
		tree.payload("FromTheFuture", `"x":1`),
	} {
		output := tree.hook(payload)
		if output != "" {
			t.Errorf("%.60q gave %s", payload, output)
		}
	}
	for _, args := range [][]string{{"hook"}, {"hook", "nobody"}, {"hook", "--bad-flag"}, {"hook", "git"}, {"hook", "git", "post-rewrite"}} {
		tree.coco(args...)
	}
	log := tree.hookErrors()
	if !strings.Contains(log, "not a JSON object") || strings.Contains(log, "internal error") {
		t.Errorf("the error log is\n%s", log)
	}
}

func TestPayloadLimit(t *testing.T) {
	tree := newTestTree(t, t.TempDir())
	tree.fill(245_000)
	sized := func(size int) string {
		const fields = `"tool_name":"Edit","tool_response":{"originalFile":"%s"}`
		empty := tree.payload("PostToolUse", fmt.Sprintf(fields, ""))
		file := filepath.Join(tree.work, "payload")
		tree.check(os.WriteFile(file, []byte(tree.payload("PostToolUse", fmt.Sprintf(fields, strings.Repeat("x", size-len(empty))))), 0o644))
		return tree.must("sh", "-c", `ulimit -d 400000 && exec coco hook claude <"$0"`, file)
	}
	output := sized(64<<20 + 1)
	if output != "" || !strings.Contains(tree.hookErrors(), "over 64 MiB") {
		t.Errorf("past the limit the hook printed %q and logged %q", output, tree.hookErrors())
	}
	output = sized(64 << 20)
	if !strings.Contains(output, "61% full") {
		t.Errorf("at the limit the hook printed %q and logged %q", output, tree.hookErrors())
	}
}

func TestEveryEditOfParallelCommandsCounts(t *testing.T) {
	tree := newTestTree(t, t.TempDir())
	tree.hook(tree.payload("UserPromptSubmit", `"prompt":"Add CSV export"`))
	const commands = 8
	call := func(event string, i int) string {
		return tree.payload(event, fmt.Sprintf(`"tool_name":"Bash","tool_use_id":"t%d","tool_input":{"command":"echo >%[1]d.txt"}`, i))
	}
	for i := range commands {
		tree.hook(call("PreToolUse", i))
	}
	for i := range commands {
		tree.check(os.WriteFile(filepath.Join(tree.dir, fmt.Sprint(i, ".txt")), []byte("\n"), 0o644))
	}
	failures := make([]error, commands)
	var all sync.WaitGroup
	for i := range commands {
		all.Go(func() { failures[i] = tree.command(call("PostToolUse", i), binary, "hook", "claude").Run() })
	}
	all.Wait()
	tree.check(errors.Join(failures...))
	if files := gjson.Get(tree.coco("report", "--json"), "files").Array(); len(files) != commands {
		t.Errorf("the report has only %v\n%s", files, tree.hookErrors())
	}
}
