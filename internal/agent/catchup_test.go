package agent_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/claude"
)

// gained follows a fixture for a hook that last saw its first line.
func gained(t *testing.T, name string) *live {
	t.Helper()
	first, rest, _ := strings.Cut(fixture(name+".jsonl"), "\n")
	return follow(t, filepath.Dir(name), first+"\n").grow(rest)
}

func TestCallsWithoutAHookArriveOnce(t *testing.T) {
	for name, want := range map[string]string{
		"codex/unreported":        "edit failed ./README.md; other failed; shell failed `sleep 1; echo late; exit 2`; shell failed",
		"codex/script-unreported": "edit failed ./README.md",
		"codex/declined":          "shell refused `touch two` by-person",
		"gemini/unreported":       "read failed",
		"gemini/declined":         "shell refused `touch two` by-person",
		"copilot/declined":        "shell refused `touch two` by-person",
	} {
		session, prompt := gained(t, name), decodedFixture(t, filepath.Dir(name)+"/prompt")
		cursor := session.position.Cursor
		events := session.take(prompt)
		same(t, name, sketch(callsIn(events)...), want)
		for i, event := range events {
			isLast := i == len(events)-1
			if (event.Kind == agent.Prompt) != isLast || event.Reach.User != isLast || event.Time.IsZero() != isLast {
				t.Errorf("%s: event %d is %+v", name, i, event)
			}
		}
		session.position.Cursor = cursor
		same(t, name+" again", len(callsIn(session.take(agent.Event{}))), 0)
	}
}

func TestThePastIsNotReported(t *testing.T) {
	session := gained(t, "codex/unreported")
	session.position = agent.Position{}
	same(t, "calls before the first look", len(callsIn(session.take(decodedFixture(t, "codex/prompt")))), 0)

	session = follow(t, "claude", "")
	session.hook("SessionStart", `"source":"fork"`)
	same(t, "a copied history", readings(session.grow(usageRow(9, 0), boundaryRow, usageRow(2, 0)).take(agent.Event{})), "2")
}

func TestAFailureInHookAndTranscriptCountsOnce(t *testing.T) {
	const want = "shell failed `echo oops >&2; exit 3`"
	failure := decodedFixture(t, "codex/shell-failed")
	same(t, "together", sketch(callsIn(gained(t, "codex/transcript").take(failure))...), want)

	session := gained(t, "codex/transcript") // the hook of a parallel call sees the row first
	same(t, "row first", sketch(callsIn(session.take(decodedFixture(t, "codex/edit")))...), want+"; edit succeeded ./a.txt")
	same(t, "then its own hook", len(session.take(failure)), 0)

	session = follow(t, "gemini", "") // a payload whose call could not be found has no id
	session.take(decodedFixture(t, "gemini/read-failed"))
	same(t, "hook first", len(callsIn(session.grow(fixture("gemini/unreported.jsonl")).take(agent.Event{}))), 0)
}

func TestAnInterruptAfterADeclinedCallIsARefusal(t *testing.T) {
	events := gained(t, "codex/declined").take(decodedFixture(t, "codex/stopped"))
	if last := events[len(events)-1]; last.Kind != agent.Interrupt || !last.Refused || callsIn(events) != nil {
		t.Errorf("got %+v", events)
	}
}

func TestAnEventThroughTwoEntriesCountsOnce(t *testing.T) {
	for _, name := range []string{"cortex", "cursor", "copilot"} {
		for entries, want := range map[string]int{"own claude": 1, "claude own": 1, "own own claude claude": 2, "claude own own claude": 2, "claude claude claude": 3, "own own": 2} {
			session, got := follow(t, name, ""), 0
			for i, entry := range strings.Fields(strings.ReplaceAll(entries, "own", name)) {
				event := decoded(t, entry, fixture(name+"/shell-failed.json"))
				event.Calls[0].ID, event.Stamp = "", strconv.Itoa(i)
				got += len(session.take(event))
			}
			same(t, name+" through "+entries, got, want)
		}
	}
}

func TestTheUsersAndTheProjectsEntryCountOnce(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		session := follow(t, name, "{}\n")
		for _, role := range []string{"start", "prompt", "read", "shell-failed", "turn-end", "prompt"} {
			event := decodedFixture(t, name+"/"+role)
			same(t, name+" "+role, len(session.take(event)), 1)
			same(t, name+" "+role+" again", len(session.take(event)), 0)
		}
	}
	session := follow(t, "claude", "{}\n")
	for range 2 {
		same(t, "a prompt that may have been typed again", len(session.hook("UserPromptSubmit", `"prompt":"go on"`)), 1)
	}
}

func TestABatchEndsAReply(t *testing.T) {
	call := func(id string) string { return `"tool_name":"Read","tool_use_id":"` + id + `","tool_response":"x"` }
	for script, want := range map[string]string{
		"a b c":               "a: b: c:",
		"a [a] b c [b,c,d] e": "a: b:1 c:1 d:1 e:2",
		"[a,b] [c] d":         "a:1 b:1 c:2 d:",
	} {
		session := follow(t, "claude", "")
		var got []string
		for step := range strings.FieldsSeq(script) {
			name, rest := "PostToolUse", call(step)
			if ids := strings.Trim(step, "[]"); ids != step {
				var calls []string
				for id := range strings.SplitSeq(ids, ",") {
					calls = append(calls, "{"+call(id)+"}")
				}
				name, rest = "PostToolBatch", `"tool_calls":[`+strings.Join(calls, ",")+"]"
			}
			events := session.hook(name, rest)
			same(t, step+" reaches the model", events[len(events)-1].Reach.Model, true)
			for _, call := range callsIn(events) {
				got = append(got, call.ID+":"+call.Reply)
			}
		}
		same(t, script, strings.Join(got, " "), want)
	}
}

func TestACompactionComesOnce(t *testing.T) {
	for script, want := range map[string]string{
		"before hook row":                            "|",
		"before row hook":                            "|",
		"before hook row before hook row":            "| |",
		"row reading row":                            "| 5 |",
		"before hook prompt before hook row reading": "| | 5",
	} {
		session := follow(t, "claude", "")
		var events []agent.Event
		for step := range strings.FieldsSeq(script) {
			switch step {
			case "before":
				events = append(events, session.hook("PreCompact", `"trigger":"auto"`)...)
			case "hook":
				events = append(events, session.hook("SessionStart", `"source":"compact"`)...)
			case "prompt":
				events = append(events, session.hook("UserPromptSubmit", `"prompt":"go"`)...)
			case "row":
				events = append(events, session.grow(boundaryRow).take(agent.Event{})...)
			case "reading":
				session.grow(usageRow(5, 0))
			}
		}
		same(t, script, readings(append(events, session.take(agent.Event{})...)), want)
	}
	same(t, "Cursor's has no other event", readings(follow(t, "cursor", "").take(decodedFixture(t, "cursor/before-compact"))), "|")
}

func TestMemoIsBounded(t *testing.T) {
	var position agent.Position
	for i := range 2000 {
		words := strconv.Itoa(i) + strings.Repeat("x", i)
		must(agent.CatchUp(claude.Adapter{}, &position, agent.Event{Kind: agent.Prompt, Prompt: words, Turn: words}))
		calls := []agent.Call{{ID: words, Outcome: agent.Failed}, {Tool: words, Outcome: agent.Failed}}
		must(agent.CatchUp(claude.Adapter{}, &position, agent.Event{Kind: agent.AfterTool, Calls: calls, Entry: agent.OwnEntry + agent.Via(i%2)}))
	}
	if stored := must(json.Marshal(position)); len(stored) > 6<<10 || bytes.Contains(stored, []byte("xxx")) {
		t.Errorf("the memo is %s", stored)
	}
}

func TestCallsWithoutIdsAreNotPutInAReplyThatIsFull(t *testing.T) {
	session := follow(t, "copilot", "").grow(`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","turnId":"0"}}`)
	for _, want := range []string{"1", "", ""} { // the transcript lags behind the later ones
		same(t, "the reply", callsIn(session.hook("PostToolUse", `"tool_name":"bash"`))[0].Reply, want)
	}
}
