package agent_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// typed is Claude Code's row for a prompt.
func typed(id, parent, words string) string {
	return fmt.Sprintf(`{"parentUuid":%q,"type":"user","message":{"content":%s},"uuid":%q}`, parent, rawjson.Quote(words), id)
}

func answered(words string) string {
	return `{"type":"assistant","message":{"content":[{"type":"text","text":"` + words + `"}],"usage":{"input_tokens":9}}}`
}

func codexEvent(ordinal int, payload string) string {
	return fmt.Sprintf(`{"ordinal":%d,"type":"event_msg","payload":{%s}}`, ordinal, payload)
}

func codexTyped(ordinal int, words string) string {
	return codexEvent(ordinal, `"type":"user_message","message":"`+words+`"`)
}

func geminiTyped(id, words string) string {
	return `{"id":"` + id + `","type":"user","content":[{"text":"` + words + `"}]}`
}

func TestWithdrawnPrompts(t *testing.T) {
	const (
		refused  = `{"type":"system","subtype":"informational","content":"UserPromptSubmit operation blocked by hook:\nno\n\nOriginal prompt: secret"}`
		enqueued = `{"type":"queue-operation","operation":"enqueue","content":"also"}`
		compact  = "PreCompact"
	)
	// A step is a row, the name of an event, or TURN>PROMPT for the prompt's hook.
	for _, test := range []struct {
		name, agent string
		steps       []string
		want        string
	}{
		{"refused, then /compact", "claude", []string{"a>secret", refused, compact}, "1"},
		{"refused, seen only after the next hook", "claude", []string{"a>secret", "b>real", refused, typed("u", "p", "real")}, "1"},
		{"refused without its words", "claude", []string{"a>real", typed("u", "p", "real"), "b>other", strings.Replace(refused, "Original", "", 1)}, "2"},
		{"refused in mid-turn, which leaves no row", "claude", []string{"a>real", typed("u", "p", "real"), "a>secret", "a>also", enqueued, answered("ok")}, "2"},
		{"refused in mid-turn, then a compaction", "claude", []string{"a>real", typed("u", "p", "real"), "a>secret", compact}, "2"},
		{"a row that was only late brings it back", "claude", []string{"a>real", typed("u", "p", "real"), "a>also", compact, enqueued}, "2 +2"},
		{"lag", "claude", []string{"a>one", typed("u", "p", "one"), "b>two", answered("ok"), compact, "Stop"}, ""},
		{"a transcript without prompts", "claude", []string{"a>one", "a>two", answered("ok"), boundaryRow, compact}, ""},
		{"a row in other words", "claude", []string{"a>one", typed("u", "p", "one"), "a>two", typed("v", "q", "[Image #1] two"), answered("ok")}, ""},
		{"a scheduled prompt", "claude", []string{"a>poll", `{"type":"user","message":{"content":"poll"},"isMeta":true,"permissionMode":"auto"}`}, "1"},
		{"a rewind over two", "claude", []string{
			"a>one", typed("u1", "p1", "one"), "b>two", typed("u2", "p2", "two"), "c>three", typed("u3", "p3", "three"), "d>two", typed("u4", "p2", "two"),
		}, "3 rewound 2 rewound"},
		{"a rewind, then /compact", "claude", []string{
			"a>one", typed("u1", "p1", "one"), `{"type":"system","subtype":"compact_boundary","logicalParentUuid":"p1","compactMetadata":{"trigger":"manual"}}`,
		}, "1 rewound"},
		{"a row written again", "claude", []string{"a>one", typed("u1", "p1", "one"), "Stop", typed("u1", "p1", "one")}, ""},

		{"refused", "codex", []string{"a>secret", codexEvent(1, `"type":"task_complete","turn_id":"a"`), "b>real", codexTyped(2, "real")}, "1"},
		{"another turn's end", "codex", []string{"b>real", codexEvent(1, `"type":"task_complete","turn_id":"a"`)}, ""},
		{"rolled back", "codex", []string{"a>one", codexTyped(1, "one"), "b>two", codexTyped(2, "two"), codexEvent(3, `"type":"thread_rolled_back","num_turns":1`)}, "2 rewound"},
		{"a new file from an earlier row", "codex", []string{
			"a>one", codexTyped(5, "one"), "b>two", codexTyped(21, "two"), `{"type":"session_meta","payload":{"history_base":{"end_ordinal_exclusive":19}}}`,
		}, "2 rewound"},

		{"rewound", "copilot", []string{
			"a>one", `{"type":"user.message","id":"e1","data":{"content":"one"}}`, `{"type":"session.snapshot_rewind","data":{"upToEventId":"e1"}}`,
		}, "1 rewound"},

		{"refused", "gemini", []string{"a>secret", `{"type":"warning","content":"Agent execution blocked: no"}`}, "1"},
		{"rewound", "gemini", []string{"a>one", geminiTyped("m1", "one"), "b>two", geminiTyped("m2", "two"), `{"$rewindTo":"m2"}`}, "2 rewound"},
	} {
		session := follow(t, test.agent, "")
		var found []agent.Event
		for _, step := range test.steps {
			turn, words, isPrompt := strings.Cut(step, ">")
			switch {
			case step[0] == '{':
				session.grow(step)
			case isPrompt:
				events := session.take(agent.Event{Kind: agent.Prompt, Turn: turn, Prompt: words})
				found = append(found, events[:len(events)-1]...)
			default:
				found = append(found, session.hook(step, `"trigger":"manual"`)...)
			}
		}
		var got []string
		for _, event := range append(found, session.take(agent.Event{})...) {
			if event.Kind == agent.Withdrawn || event.Kind == agent.Prompt {
				got = append(got, marked(event.Kind == agent.Prompt, "+")+strconv.Itoa(event.PromptID)+marked(event.Rewound, " rewound"))
			}
		}
		same(t, test.agent+": "+test.name, strings.Join(got, " "), test.want)
	}
}

func TestScheduledPromptWhoseRowComesFirst(t *testing.T) {
	const scheduled = `{"type":"user","message":{"content":"poll"},"isMeta":true,"permissionMode":"auto"}`
	isMachines := func(session *live) bool {
		events := session.take(agent.Event{Kind: agent.Prompt, Prompt: "poll", Stamp: strconv.Itoa(len(session.written))})
		return events[len(events)-1].Machine
	}
	same(t, "after its row", isMachines(follow(t, "claude", answered("ok")+"\n").grow(scheduled)), true)
	same(t, "in a transcript not seen before", isMachines(follow(t, "claude", answered("ok")+"\n"+scheduled+"\n")), true)
	same(t, "typed after it was answered", isMachines(follow(t, "claude", "").grow(scheduled, answered("ok"))), false)
}

func TestReplayWithdrawsAWrittenPromptThatWasRefused(t *testing.T) {
	const refused = `{"type":"system","subtype":"informational","content":"UserPromptSubmit operation blocked by hook:\nno\n\nOriginal prompt: secret"}`
	const blocked = `{"type":"warning","content":"Agent execution blocked: no"}`
	for transcript, want := range map[string]bool{
		typed("u", "p", "secret") + "\n" + refused:                                                                           true,
		typed("u", "p", "real") + "\n" + refused:                                                                             false,
		`{"projectHash":"0"}` + "\n" + geminiTyped("m", "secret") + "\n" + blocked:                                           true,
		`{"projectHash":"0"}` + "\n" + geminiTyped("m", "real") + "\n" + `{"type":"gemini","content":"ok"}` + "\n" + blocked: false,
	} {
		events, _ := replay(t, transcript)
		same(t, transcript, slices.ContainsFunc(events, func(event agent.Event) bool { return event.Kind == agent.Withdrawn }), want)
	}
}
