package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"golang.org/x/text/encoding/unicode"

	"coco/internal/agent"
	"coco/internal/agent/registry"
)

func TestOpenCodePluginAndExportTellOneStory(t *testing.T) {
	var position agent.Position
	var hooked []agent.Event
	for hook := range strings.Lines(fixture("opencode/session.hooks")) {
		event := decoded(t, "opencode", gjson.Get(hook, "payload").Raw)
		hooked = append(hooked, must(agent.CatchUp(must(registry.Named("opencode")), &position, event))...)
	}
	export := fixture("opencode/export.txt")
	replayed, streamed := replay(t, export)
	same(t, "what was read", streamed, agent.Streamed{Adapter: must(registry.Named("opencode"))})
	same(t, "the story", story(hooked), story(replayed))
	same(t, "the calls", sketch(callsIn(replayed)...),
		"read succeeded ./a.txt; shell succeeded `sleep 0.3; echo fine`; shell failed `sleep 1; echo oops >&2; exit 3`; edit failed ./a.txt; edit succeeded ./a.txt")
	same(t, "the export's readings", readings(replayed), "10000 20000 30000 40000 50000")
	same(t, "the plugin's, each a reply late", readings(hooked), "10000 20000 30000 50000")
	redirected := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export))
	for _, saved := range []string{"\ufeff" + export, redirected} {
		events, _ := replay(t, saved)
		same(t, "with a byte order mark", story(events), story(replayed))
	}
	for size := 100; size < len(export)-10; size += 499 {
		_, streamed = replay(t, export[:size])
		same(t, fmt.Sprint("cut at ", size), streamed.Cut, true)
	}
}

func TestOpenCodeOutcomesAndPrompts(t *testing.T) {
	for call, want := range map[string]string{
		`"tool":"apply_patch","input":{"patchText":"*** Add File: b.txt\n+b\n*** Update File: a.txt\n"}`:                                             "edit succeeded ./b.txt ./a.txt",
		`"tool":"todowrite","input":{"todos":[{"content":"Test","status":"in_progress"}]}`:                                                           "other succeeded [:Test:started]",
		`"tool":"invalid","output":"The arguments provided to the tool are invalid"`:                                                                 "other failed",
		`"tool":"bash","outcome":"failed","output":"The user rejected permission to use this specific tool call."`:                                   "shell refused by-person",
		`"tool":"bash","outcome":"failed","output":"The user rejected permission to use this specific tool call with the following feedback: later"`: "shell refused by-person reasoned",
		`"tool":"bash","outcome":"failed","output":"Tool execution aborted"`:                                                                         "shell stopped",
	} {
		same(t, call, sketch(decoded(t, "opencode", ownEvent("after_tool", `"call":{`+call+`}`)).Calls...), want)
	}
	for given, want := range map[string]string{`"say \"hi\" now"`: `say "hi" now`, `"a" or "b"`: `"a" or "b"`, `"`: `"`} {
		same(t, given, decoded(t, "opencode", ownEvent("prompt", `"text":`+string(agent.JSONQuoted(given)))).Prompt, want)
	}
}

func ownEvent(name, rest string) string {
	return `{"coco":1,"session_id":"s","cwd":"` + project + `","event":"` + name + `",` + rest + `}`
}

func TestAnyAgentCanDescribeItsCalls(t *testing.T) {
	for call, want := range map[string]string{
		`"tool":"Read","input":{"path":"a.txt"}`:                       "read succeeded ./a.txt",
		`"tool":"change","kind":"edit","paths":["a.txt","/b.txt"]`:     "edit succeeded ./a.txt /b.txt",
		`"tool":"run","command":"make","exit_code":2`:                  "shell failed `make`",
		`"command":"make","exit_code":130,"outcome":"stopped"`:         "shell stopped `make`",
		`"tool":"task","kind":"other","outcome":"refused"`:             "other refused",
		`"tool":"list","todos":[{"text":"Test","status":"completed"}]`: "other succeeded [:Test:closed]",
	} {
		same(t, call, sketch(decoded(t, "mine", ownEvent("after_tool", `"call":{`+call+`}`)).Calls...), want)
	}
	same(t, "a narrowed reach", decoded(t, "mine", ownEvent("turn_end", `"reach":["user","model"]`)).Reach, agent.Reach{User: true})
	same(t, "a cut-off turn", decoded(t, "mine", ownEvent("turn_end", `"error":"429 Too Many Requests"`)).Cutoff, agent.RateLimited)
}

func TestQwenCallsThatOnlyABatchReports(t *testing.T) {
	same(t, "refused", sketch(decodedFixture(t, "qwen/batch-refused").Calls...), "shell refused `touch two` by-person")
	same(t, "bad arguments", sketch(decodedFixture(t, "qwen/batch-invalid").Calls...), "shell failed")
	same(t, "a command", decodedFixture(t, "qwen/command").Prompt, "/coco:save now")
}

func TestQwenWaitingIsAnInterruptOnlyInMidTurn(t *testing.T) {
	const idle = `"notification_type":"idle_prompt"`
	session := follow(t, "qwen", "")
	session.hook("UserPromptSubmit", `"prompt":"go"`)
	same(t, "after Esc", story(session.hook("Notification", idle)), "interrupt")
	session.hook("UserPromptSubmit", `"prompt":"again"`)
	session.hook("Stop", `"last_assistant_message":"Done."`)
	same(t, "after an answer", story(session.hook("Notification", idle)), "")
}

func TestAPromptLeftOnAnotherBranchIsWithdrawn(t *testing.T) {
	for name, rows := range map[string]string{
		"pi": `{"type":"session","id":"s","cwd":"/p"}
{"type":"message","id":"a","parentId":null,"message":{"role":"user","content":"first"}}
{"type":"message","id":"b","parentId":"a","message":{"role":"user","content":"second"}}
{"type":"branch_summary","id":"c","parentId":"a"}`,
		"qwen": `{"type":"user","uuid":"a","parentUuid":null,"message":{"parts":[{"text":"first"}]}}
{"type":"user","uuid":"b","parentUuid":"a","message":{"parts":[{"text":"second"}]}}
{"type":"system","subtype":"rewind","uuid":"c","parentUuid":"a","systemPayload":{}}`,
	} {
		events, _ := replay(t, rows)
		same(t, name, story(events), "start\nprompt 1 \"first\"\nprompt 2 \"second\"\nwithdrawn 2 rewound")
	}
}
