package agent_test

import (
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/cortex"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

func TestCallsInRecordedPayloads(t *testing.T) {
	for name, want := range map[string]string{
		"claude/batch-mismatch":      "edit failed ./a.txt",
		"claude/batch-refused":       "edit refused ./n3.txt reasoned",
		"claude/batch-parallel":      "read succeeded ./b.txt; read succeeded ./sub/c.txt",
		"codex/read":                 "read succeeded ./a.txt `cat a.txt`",
		"codex/before-patch":         "edit pending ./a.txt",
		"codex/asked":                "shell pending `touch one`",
		"gemini/read-failed":         "read failed ./missing.txt",
		"gemini/asked-edit":          "edit pending ./c.txt",
		"gemini/asked-plan":          "plan pending",
		"copilot/edit-failed":        "edit failed ./README.md",
		"copilot/camel-edit-failed":  "edit failed ./README.md",
		"copilot/camel-shell-failed": "shell failed `echo oops; exit 3`",
		"copilot/asked":              "shell pending `touch one`",
		"cortex/asked":               "shell pending `touch one`",
		"cursor/denied":              "shell refused `touch one`",
		"cursor/timed-out":           "shell failed `sleep 99`",
	} {
		same(t, name, sketch(decodedFixture(t, name).Calls...), want)
	}
}

func TestSessionEventsInRecordedPayloads(t *testing.T) {
	for name, holds := range map[string]func(agent.Event) bool{
		"claude/fork":           func(e agent.Event) bool { return e.Start == agent.Forked },
		"claude/end-by-clear":   func(e agent.Event) bool { return e.Kind == agent.SessionEnd && e.Cleared },
		"claude/machine-prompt": func(e agent.Event) bool { return e.Kind == agent.Prompt && e.Machine },
		"claude/refused":        func(e agent.Event) bool { return e.Kind == agent.Interrupt && e.Refused },
		"claude/batch-parallel": func(e agent.Event) bool { return e.Kind == agent.AfterTool && e.Batch },
		"claude/read":           func(e agent.Event) bool { return e.Usage.Window == 1_000_000 && e.Usage.Model == "claude-opus-5-6" },
		"claude/clear":          func(e agent.Event) bool { return !e.Unannounced && e.Reach.Model },
		"codex/clear":           func(e agent.Event) bool { return e.Unannounced && e.Reach.Model },
		"gemini/clear":          func(e agent.Event) bool { return !e.Unannounced && !e.Reach.Model },
		"gemini/read-failed":    func(e agent.Event) bool { return e.Reach == agent.Reach{User: true} },
		"gemini/resume":         func(e agent.Event) bool { return e.Transcript == "" },
		"cortex/compacted":      func(e agent.Event) bool { return !e.Reach.Model },
		"cursor/before-compact": func(e agent.Event) bool { return e.Usage.Window == 128_000 },
		"copilot/camel-start":   func(e agent.Event) bool { return e.Kind == agent.SessionStart },
		"copilot/camel-prompt":  func(e agent.Event) bool { return e.Kind == agent.Prompt && e.Prompt == "go" },
		"copilot/camel-end":     func(e agent.Event) bool { return e.Kind == agent.SessionEnd },
		"copilot/camel-sub-agent": func(e agent.Event) bool {
			return e.SubAgent && e.SessionID == decodedFixture(t, "copilot/start").SessionID
		},
	} {
		if event := decodedFixture(t, name); !holds(event) {
			t.Errorf("%s decoded to %+v", name, event)
		}
	}
}

func TestCallsInPayloads(t *testing.T) {
	for _, test := range []struct{ agent, event, rest, want string }{
		{"claude", "PostToolUse", `"tool_name":"TaskCreate","tool_input":{"subject":"Port it"},"tool_response":{"task":{"id":"4"}}`, "other succeeded [4:Port it:open]"},
		{"claude", "PostToolUse", `"tool_name":"TaskUpdate","tool_input":{"taskId":"4","status":"completed"}`, "other succeeded [4::closed]"},
		{"claude", "PostToolUse", `"tool_name":"TodoWrite","tool_input":{"todos":[{"content":"A","status":"pending"}]}`, "other succeeded [:A:open]"},
		{"claude", "PostToolUse", `"tool_name":"NotebookEdit","tool_input":{"notebook_path":"n.ipynb"}`, "edit succeeded ./n.ipynb"},
		{"claude", "PostToolUseFailure", `"tool_name":"Bash","tool_input":{"command":"make"},"is_interrupt":true`, "shell stopped `make`"},
		{"codex", "PostToolUse", `"tool_name":"update_plan","tool_input":{"plan":[{"step":"A","status":"completed"},{"step":"B","status":"in_progress"}]}`, "other succeeded [:A:closed] [:B:started]"},
		{"codex", "PostToolUse", `"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a b.go\r\n*** Move to: c.go\n+*** Add File: no\n*** Delete File: /d.go"}`, "edit succeeded ./a b.go ./c.go /d.go"},
		{"codex", "PostToolUse", `"tool_name":"apply_patch","tool_input":{"command":"*** Add File: a"},"tool_response":"Exit code: 1\nOutput:\nread-only"`, "edit failed ./a"},
		{"codex", "PostToolUse", `"tool_name":"Bash","tool_input":{"command":"cat log"},"tool_response":"Exit code: 1\nOutput:\n"`, "shell succeeded `cat log`"},
		{"codex", "PostToolUse", `"tool_name":"mcp__db__query","tool_response":{"isError":true}`, "other failed"},
		{"gemini", "AfterTool", `"tool_name":"write_todos","tool_input":{"todos":[{"description":"A","status":"cancelled"}]}`, "other succeeded [:A:closed]"},
		{"gemini", "AfterTool", `"tool_name":"exit_plan_mode","tool_response":{"llmContent":"Plan rejected. User feedback: smaller"}`, "plan refused by-person reasoned"},
		{"gemini", "AfterTool", `"tool_name":"exit_plan_mode","tool_response":{"llmContent":"Plan rejected. No feedback provided."}`, "plan refused by-person"},
		{"gemini", "AfterTool", `"tool_name":"run_shell_command","tool_response":{"llmContent":"Output: log\nExit Code: 1\nend\nProcess Group PGID: 9"}`, "shell succeeded"},
		{"gemini", "AfterTool", `"tool_name":"run_shell_command","tool_response":{"llmContent":"Output: (empty)\nSignal: 9\nProcess Group PGID: 9"}`, "shell failed"},
		{"gemini", "AfterTool", `"tool_name":"run_shell_command","tool_response":{"llmContent":"Command was cancelled by user before it could complete."}`, "shell stopped"},
		{"copilot", "PostToolUse", `"tool_name":"view","tool_input":"{\"path\":\"a\"}"`, "read succeeded ./a"},
		{"copilot", "PostToolUse", `"tool_name":"Edit","tool_input":"*** Begin Patch\n*** Add File: a\n"`, "edit succeeded ./a"},
		{"copilot", "Notification", `"notification_type":"permission_prompt","message":"Edit file: /a b"`, "edit pending /a b"},
		{"cortex", "PostToolUse", `"tool_name":"snowflake_sql_execute","tool_response":{"status":"error"}`, "other failed"},
		{"cortex", "PermissionRequest", `"tool_name":"Write","tool_input":{"resource":"a"}`, "edit pending ./a"},
	} {
		payload := `{"session_id":"s","cwd":"` + project + `","hook_event_name":"` + test.event + `",` + test.rest + `}`
		same(t, test.agent+" "+test.rest, sketch(decoded(t, test.agent, payload).Calls...), test.want)
	}
}

// A loop is told by equal results, which a process id would hide.
func TestEqualResultsCompareEqual(t *testing.T) {
	for name, change := range map[string][2]string{"gemini": {"PGID: 127", "PGID: 128"}, "copilot": {"shellId: 0", "shellId: 1"}} {
		first := fixture(name + "/shell-failed.json")
		for _, payload := range []string{first, strings.Replace(first, change[0], change[1], 1)} {
			same(t, name, decoded(t, name, payload).Calls[0].Output, "Exit code 3\noops")
		}
	}
}

func TestCodexFindsAFailureInsideAScript(t *testing.T) {
	event := decoded(t, "codex", withTranscript(fixture("codex/script-failed.json"), "testdata/codex/script.jsonl"))
	same(t, "the call", sketch(event.Calls...), "shell failed `echo oops >&2; exit 3`")
}

func TestCodexReadsOnlyWhereEveryPartReads(t *testing.T) {
	const read = `{"type":"read","path":"a.txt"}`
	for parts, want := range map[string]string{read + "," + read: "read succeeded /my dir/a.txt", read + `,{"type":"unknown"}`: "shell succeeded"} {
		line := `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-1","cwd":"file:///my%20dir","parsed_cmd":[` + parts + `]}}}`
		events, _ := replay(t, line)
		same(t, parts, sketch(callsIn(events)...), want)
	}
}

func TestGeminiTellsASubAgentByWhatItsParentScheduled(t *testing.T) {
	const delegate, read = `{"id":"d","name":"invoke_agent","status":"scheduled"}`, `{"id":"r","name":"read_file","args":{"file_path":"a.txt"},"status":"scheduled"}`
	for scheduled, want := range map[string]bool{
		delegate: true, delegate + "," + read: false, read: false, strings.Replace(delegate, "scheduled", "cancelled", 1): false,
	} {
		path := scratchFile(t, `{"type":"gemini","toolCalls":[`+scheduled+"]}\n"+`{"type":"info"}`+"\n")
		same(t, scheduled, decoded(t, "gemini", withTranscript(fixture("gemini/read.json"), path)).SubAgent, want)
	}
}

func TestGeminiPromptIsWhatWasTyped(t *testing.T) {
	home := t.TempDir()
	typed := func(prompt string) string {
		payload := strings.Replace(fixture("gemini/prompt.json"), `"go"`, rawjson.Quote(prompt), 1)
		return decoded(t, "gemini", withTranscript(payload, filepath.Join(home, "chats", "session.jsonl"))).Prompt
	}
	same(t, "after context", typed("<hook_context>coco: a\nb</hook_context>\n\nfix it"), "fix it")
	same(t, "with a file", typed("see @a\n--- Content from referenced files ---\nContent from @a:\nx\n--- End of content ---"), "see @a")
	same(t, "about the tag", typed("what is <hook_context>x</hook_context>?"), "what is <hook_context>x</hook_context>?")
	id := decodedFixture(t, "gemini/prompt").SessionID
	for _, test := range []struct{ session, message, at, want string }{
		{id, "/review a.go", "05:22:58", "/review a.go"},
		{id, "/review a.go", "04:00:00", "expanded"},
		{"other", "/review a.go", "05:22:58", "expanded"},
		{id, "plain", "05:22:58", "expanded"},
	} {
		write(t, filepath.Join(home, "logs.json"), "[\n  {\n    \"message\": \"/old\"\n  },\n  {\n    \"sessionId\": \""+test.session+"\",\n    \"message\": \""+
			test.message+"\",\n    \"timestamp\": \"2026-12-25T"+test.at+".000Z\"\n  }\n]")
		same(t, "the prompt", typed("expanded"), test.want)
	}
}

func TestCopilotTranscriptStaysInItsHome(t *testing.T) {
	for id, want := range map[string]string{"s1": filepath.FromSlash("/h/.copilot/session-state/s1/events.jsonl"), "../s1": ""} {
		same(t, id, decoded(t, "copilot", `{"hook_event_name":"Stop","session_id":"`+id+`"}`, "HOME=/h").Transcript, want)
	}
}

func TestRealSenderBehindClaudeEntry(t *testing.T) {
	for name, env := range map[string]agent.Env{"claude": envOf(), "cursor": envOf(), "cortex": envOf(), "vscode": envOf(), "copilot": envOf("COPILOT_CLI=1")} {
		for _, path := range payloadsOf(name) {
			adapter, _, err := registry.Decode("claude", fixture(fixtureName(path)+".json"), env)
			if err != nil || adapter.Name() != name {
				t.Errorf("%s was taken for %v's (%v)", path, adapter, err)
			}
		}
	}
	nested := envOf("CORTEX_SESSION_ID=outer", "COPILOT_CLI=1", "CURSOR_VERSION=3", "CLAUDE_CODE_SESSION_ID="+decodedFixture(t, "claude/read").SessionID)
	adapter, _, _ := registry.Decode("claude", fixture("claude/read.json"), nested)
	same[agent.Adapter](t, "Claude Code inside another agent", adapter, claude.Adapter{})
	adapter, _, _ = registry.Decode("claude", fixture("cortex/read.json"), envOf("CLAUDE_CODE_SESSION_ID=outer"))
	same[agent.Adapter](t, "another agent inside Claude Code", adapter, cortex.Adapter{})
}

func TestCaller(t *testing.T) {
	for _, test := range []struct {
		env, id string
		isAgent bool
	}{
		{"", "", false},
		{"CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=a", "a", true},
		{"CODEX_SESSION_ID=parent CODEX_THREAD_ID=child", "parent", true},
		{"COPILOT_AGENT_SESSION_ID=c", "c", true},
		{"GEMINI_CLI=1", "", true},
		{"CLAUDE_CODE_SESSION_ID=a GEMINI_CLI=1", "", true},
		{"CLAUDE_CODE_SESSION_ID=a CODEX_SESSION_ID=b", "", true},
	} {
		if id, isAgent := registry.Caller(envOf(strings.Fields(test.env)...)); id != test.id || isAgent != test.isAgent {
			t.Errorf("%q gives %q, %v", test.env, id, isAgent)
		}
	}
}

func TestUnknownAgentIsToldTheKnownOnes(t *testing.T) {
	_, _, err := registry.Decode("codec", "{}", envOf())
	same(t, "the error", err.Error(), `unknown agent "codec"; use one of claude, codex, gemini, cortex, cursor, copilot, opencode, qwen, pi, vscode`)
}
