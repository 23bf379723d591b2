package agent_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/codex"
	"coco/internal/agent/rawjson"
)

func asks(reply, id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, reply, id, tool, input)
}

func gets(id, text string, failed bool, response string) string {
	const form = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]},"toolUseResult":%s}`
	return fmt.Sprintf(form, id, rawjson.Quote(text), failed, cmp.Or(response, "null"))
}

func codexCall(id, name, arguments, output string) string {
	const form = `{"type":"response_item","payload":{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}}` + "\n" +
		`{"type":"response_item","payload":{"type":"function_call_output","call_id":%[1]q,"output":%[4]s}}`
	return fmt.Sprintf(form, id, name, rawjson.Quote(arguments), rawjson.Quote(output))
}

func TestReplayedStories(t *testing.T) {
	for name, test := range map[string]struct {
		rows []string
		want string
	}{
		"prompts as typed": {[]string{
			typed("1", "a", "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>12</command-args>"),
			`{"type":"user","isMeta":true,"message":{"content":"the skill's body"}}`,
			typed("2", "b", "<command-name>/model</command-name>"), typed("3", "c", "<local-command-stdout>Set</local-command-stdout>"),
			`{"type":"attachment","attachment":{"type":"queued_command","prompt":"and this"}}`,
			typed("4", "d", "<task-notification>done"), typed("4", "d", "<task-notification>done"),
			`{"type":"user","origin":{"kind":"peer"},"message":{"content":"from another"}}`,
		}, `prompt 1 "/fix 12"|prompt 2 "and this"|prompt 3 "<task-notification>done" machine|prompt 4 "from another" machine`},
		"ways to end": {[]string{
			typed("1", "a", "one"), answered("Working."), typed("2", "b", "[Request interrupted by user]"),
			typed("3", "c", "two"), `{"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","message":{"model":"<synthetic>","content":"Limit"}}`,
			typed("4", "d", "three"), answered("Nearly."), `{"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":167000}}`, answered("Done."),
		}, `prompt 1 "one"|said Working.|interrupt|prompt 2 "two"|end rate-limit|prompt 3 "three"|said Nearly.|compacted by itself at 167000|end Done.`},
		"a rewind keeps its calls": {[]string{
			typed("1", "a", "one"), asks("m", "t", "Read", `{"file_path":"/a"}`), gets("t", "x", false, ""), typed("2", "a", "two"),
		}, `prompt 1 "one"|reply 1: read succeeded /a|withdrawn 1 rewound|prompt 2 "two"`},
		"a cancelled sibling, on Windows": {[]string{
			`{"cwd":"c:\\app",` + asks("m", "t1", "Read", `{"file_path":"src\\a.go"}`)[1:], asks("m", "t2", "Edit", `{"file_path":"C:\\app\\b.go"}`),
			gets("t1", "no such file", true, ""), gets("t2", "<tool_use_error>Sibling tool call errored</tool_use_error>", true, ""),
		}, "reply 1: read failed C:/app/src/a.go|reply 1: edit cancelled C:/app/b.go"},
		"output that only looks like a refusal": {[]string{
			asks("m", "t", "Grep", `{}`), gets("t", "PreToolUse: see the manual", false, ""),
		}, "reply 1: other succeeded"},
		"a sub-agent's own file": {[]string{
			`{"isSidechain":true,` + typed("1", "a", "look")[1:], `{"isSidechain":true,` + answered("Seen.")[1:],
		}, `prompt 1 "look" machine|end Seen.`},
		"a command that outlives its call": {[]string{
			codexCall("c1", "exec_command", `{"cmd":"make"}`, "Command: sh -lc make\nChunk ID: 1\nProcess running with session ID 7\nOutput:\nfirst\n"),
			codexCall("c2", "write_stdin", `{"session_id":7}`, "Chunk ID: 2\nProcess exited with code 2\nOutput:\nlast"),
			codexCall("c3", "write_stdin", `{"session_id":8}`, "unknown process"),
			codexCall("c4", "shell", `{"command":["bash","-lc","false"]}`, `{"output":"no","metadata":{"exit_code":1}}`),
			codexEvent(9, `"type":"error","message":"Try later.","codex_error_info":"usage_limit_exceeded"`),
		}, "reply 1: shell failed `make` \"Exit code 2\\nfirst\\nlast\"|reply 2: shell failed `false` \"Exit code 1\\nno\"|end rate-limit"},
	} {
		events, _ := replay(t, strings.Join(test.rows, "\n"))
		same(t, name, strings.ReplaceAll(story(events), "\n", "|"), "start|"+test.want)
	}
}

func TestWhatWasAgreed(t *testing.T) {
	events, _ := replay(t, strings.Join([]string{
		asks("m1", "t1", "ExitPlanMode", `{}`), gets("t1", "approved", false, `{"plan":"1. do it\n","isAgent":false,"filePath":"/p.md"}`),
		asks("m2", "t2", "AskUserQuestion", `{}`), gets("t2", "answered", false, `{"questions":[],"answers":{"Which one?":"A"}}`),
		asks("m3", "t3", "Bash", `{"command":"serve"}`), gets("t3", "started", false, `{"backgroundTaskId":"b1"}`),
	}, "\n"))
	calls := callsIn(events)
	same(t, "the plan", calls[0].Plan, agent.ApprovedPlan{Path: "/p.md", Text: "1. do it\n"})
	same(t, "the plan in a payload", decodedFixture(t, "claude/plan-approved").Calls[0].Plan.Text, calls[0].Plan.Text)
	same(t, "Gemini's plan", filepath.Base(decodedFixture(t, "gemini/plan-approved").Calls[0].Plan.Path), "plan.md")
	same(t, "the answers", fmt.Sprint(calls[1].Answers, decodedFixture(t, "claude/question").Calls[0].Answers), "[{Which one? A}] [{Which one? A}]")
	same(t, "Gemini's answers", fmt.Sprint(decodedFixture(t, "gemini/question").Calls[0].Answers), "[{Ship it? Yes}]")
	same(t, "in the background", calls[2].Background, true)
}

func TestAReplyInSeveralPassesIsAsLargeAsItsLast(t *testing.T) {
	events, _ := replay(t, `{"type":"assistant","message":{"usage":{"input_tokens":146,"iterations":[`+
		`{"type":"message","input_tokens":72},{"type":"message","input_tokens":4,"cache_read_input_tokens":70},{"type":"advisor_message","input_tokens":90}]}}}`)
	same(t, "the reading", readings(events), "74")
}

func TestGeminiWritesKeptPromptsAgainAfterACompression(t *testing.T) {
	events, _ := replay(t, fixture("gemini/compacted.jsonl"))
	same(t, "the prompt before the compression", strings.Count(story(events), `"again"`), 1)
}

func TestEachClientCountsContextItsOwnWay(t *testing.T) {
	chinese, emoji := strings.Repeat("字", 4000), strings.Repeat("🙂", 6000)
	same(t, "characters in Claude Code", claude.Adapter{}.Fits(chinese), true)
	same(t, "pairs in Claude Code", claude.Adapter{}.Fits(emoji), false)
	output := agent.Output(codex.Adapter{}, decodedFixture(t, "codex/start"), agent.Reply{Model: chinese})
	same(t, "bytes in Codex", len(gjson.GetBytes(output, "hookSpecificOutput.additionalContext").Str), agent.MaxContext)
	output = agent.Output(claude.Adapter{}, decodedFixture(t, "claude/before-compact"), agent.Reply{User: "unseen", Summariser: "Keep the rules."})
	same(t, "for the summariser", string(output), "Keep the rules.\n")
}
