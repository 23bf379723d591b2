package agent_test

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/codex"
	"coco/internal/agent/registry"
)

// gained returns the tail of a fixture for a hook that last saw its first line.
func gained(t *testing.T, name string) agent.Tail {
	t.Helper()
	adapter, content := must(registry.Named(filepath.Dir(name))), fixture(name+".jsonl")
	path := scratchFile(t, content[:strings.Index(content, "\n")+1])
	cursor := must(agent.ReadTail(adapter, path, agent.Cursor{})).Cursor
	return must(agent.ReadTail(adapter, write(t, path, content), cursor))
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
		var memo agent.Memo
		prompt, tail := decodedFixture(t, filepath.Dir(name)+"/prompt"), gained(t, name)
		events := memo.Reconcile(prompt, tail)
		if len(events) != 2 || events[0].Kind != agent.AfterTool || events[0].Prompt != "" || events[0].Reach != prompt.Reach || events[1].Kind != agent.Prompt {
			t.Fatalf("%s gave %+v", name, events)
		}
		same(t, name, sketch(events[0].Calls...), want)
		same(t, name+" again", len(memo.Reconcile(prompt, tail)), 1)
	}
}

func TestThePastIsNotReported(t *testing.T) {
	tail := must(agent.ReadTail(codex.Adapter{}, "testdata/codex/transcript.jsonl", agent.Cursor{}))
	same(t, "events", len(new(agent.Memo).Reconcile(decodedFixture(t, "codex/prompt"), tail)), 1)
}

func TestAFailureInHookAndTranscriptCountsOnce(t *testing.T) {
	const want = "shell failed `echo oops >&2; exit 3`"
	failure, tail := decodedFixture(t, "codex/shell-failed"), gained(t, "codex/transcript")
	same(t, "together", sketch(new(agent.Memo).Reconcile(failure, tail)[0].Calls...), want)

	var memo agent.Memo // the hook of a parallel call sees the row first
	same(t, "row first", sketch(memo.Reconcile(decodedFixture(t, "codex/edit"), tail)[0].Calls...), want+"; edit succeeded ./a.txt")
	same(t, "then its own hook", len(memo.Reconcile(failure, agent.ForgetfulTail())), 0)

	memo = agent.Memo{} // a payload whose call could not be found has no id
	memo.Reconcile(decodedFixture(t, "gemini/read-failed"), agent.ForgetfulTail())
	same(t, "hook first", len(memo.Reconcile(decodedFixture(t, "gemini/prompt"), gained(t, "gemini/unreported"))), 1)
}

func TestARefusalIsNotTakenForAnEarlierFailure(t *testing.T) {
	var memo agent.Memo
	memo.Reconcile(decodedFixture(t, "copilot/camel-shell-failed"), agent.ForgetfulTail())
	same(t, "events", len(memo.Reconcile(decodedFixture(t, "copilot/prompt"), gained(t, "copilot/declined"))), 2)
}

func TestALateRefusalKeepsItsTime(t *testing.T) {
	events := new(agent.Memo).Reconcile(decodedFixture(t, "gemini/prompt"), gained(t, "gemini/declined"))
	same(t, "the refusal", events[0].Time.Format(time.TimeOnly), "05:25:14")
	same(t, "the prompt has no time", events[1].Time.IsZero(), true)
}

func TestAnInterruptAfterADeclinedCallIsARefusal(t *testing.T) {
	events := new(agent.Memo).Reconcile(decodedFixture(t, "codex/stopped"), gained(t, "codex/declined"))
	if len(events) != 1 || events[0].Kind != agent.Interrupt || !events[0].Refused {
		t.Errorf("got %+v", events)
	}
}

func TestAnEventThroughTwoEntriesCountsOnce(t *testing.T) {
	for _, name := range []string{"cortex", "cursor", "copilot"} {
		for entries, want := range map[string]int{"own claude": 1, "claude own": 1, "own own claude claude": 2, "claude own own claude": 2, "claude claude claude": 3, "own own": 2} {
			var memo agent.Memo
			got := 0
			for entry := range strings.FieldsSeq(strings.ReplaceAll(entries, "own", name)) {
				got += len(memo.Reconcile(decoded(t, entry, fixture(name+"/shell-failed.json")), agent.Tail{}))
			}
			same(t, name+" through "+entries, got, want)
		}
	}
	var memo agent.Memo
	memo.Reconcile(decodedFixture(t, "copilot/camel-shell-failed"), agent.Tail{})
	same(t, "another call", len(memo.Reconcile(decoded(t, "claude", fixture("copilot/read.json")), agent.Tail{})), 1)
	same(t, "the same call in the other spelling", len(memo.Reconcile(decoded(t, "claude", fixture("copilot/shell-failed.json")), agent.Tail{})), 0)
}

func TestCursorCompactsWithoutAnotherEvent(t *testing.T) {
	events := new(agent.Memo).Reconcile(decodedFixture(t, "cursor/before-compact"), agent.Tail{})
	if len(events) != 2 || events[0].Kind != agent.BeforeCompact || events[1].Kind != agent.Compacted {
		t.Errorf("got %+v", events)
	}
}

func TestMemoIsBounded(t *testing.T) {
	var memo agent.Memo
	for i := range 2000 {
		call := agent.Call{ID: strconv.Itoa(i) + strings.Repeat("x", i), Outcome: agent.Failed}
		memo.Reconcile(agent.Event{Kind: agent.AfterTool, Calls: []agent.Call{call}, Entry: agent.OwnEntry + agent.Via(i%2)}, agent.ForgetfulTail())
	}
	if size := len(must(json.Marshal(memo))); size > 6<<10 {
		t.Errorf("the memo takes %d bytes", size)
	}
}
