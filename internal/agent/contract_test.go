package agent_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

// roles are the payloads in each adapter's folder, and what they must decode to.
// An adapter leaves out an optional one where its client has no such event.
var roles = []struct {
	name     string
	optional bool
	kind     agent.Kind
	holds    func(agent.Event) bool
}{
	{"start", false, agent.SessionStart, func(e agent.Event) bool { return e.Start == agent.Startup }},
	{"prompt", false, agent.Prompt, func(e agent.Event) bool { return e.Prompt != "" && !e.Machine }},
	{"read", false, agent.AfterTool, func(e agent.Event) bool { return touchesOneFile(e, agent.Read) }},
	{"edit", false, agent.AfterTool, func(e agent.Event) bool { return touchesOneFile(e, agent.Edit) }},
	{"shell-failed", false, agent.AfterTool, func(e agent.Event) bool {
		call := e.Calls[0]
		return call.Kind == agent.Shell && call.Outcome == agent.Failed && strings.Contains(call.Command, "exit 3") && strings.HasPrefix(call.Output, "Exit code 3\n")
	}},
	// Context at the end of a turn would start another, or have the reply rejected.
	{"turn-end", false, agent.TurnEnd, func(e agent.Event) bool { return !e.Reach.Model }},
	{"end", true, agent.SessionEnd, func(e agent.Event) bool { return !e.Cleared && e.Reach == agent.Reach{} }},
	{"ignored", false, agent.Ignored, func(e agent.Event) bool { return e.Reach == agent.Reach{} }},
	{"asked", true, agent.PermissionAsked, func(e agent.Event) bool {
		return e.Calls[0].Outcome == agent.Pending && e.Calls[0].Kind != agent.OtherCall && e.Reach == agent.Reach{}
	}},
	{"sub-agent", true, agent.AfterTool, func(e agent.Event) bool { return e.SubAgent }},
	{"resume", true, agent.SessionStart, func(e agent.Event) bool { return e.Start == agent.Resumed }},
	{"clear", true, agent.SessionStart, func(e agent.Event) bool { return e.Start == agent.AfterClear }},
	{"before-compact", true, agent.BeforeCompact, func(e agent.Event) bool { return !e.Reach.Model && e.Usage.Tokens == 0 }},
	{"compacted", true, agent.Compacted, func(e agent.Event) bool { return e.Usage.Tokens == 0 }},
	{"stopped", true, agent.Interrupt, func(e agent.Event) bool { return !e.Refused }},
	{"plan-approved", true, agent.AfterTool, func(e agent.Event) bool { return sketch(e.Calls...) == "plan succeeded" }},
	{"question", true, agent.AfterTool, func(e agent.Event) bool { return sketch(e.Calls...) == "question succeeded" }},
}

func touchesOneFile(event agent.Event, kind agent.CallKind) bool {
	call := event.Calls[0]
	return call.Kind == kind && call.Outcome == agent.Succeeded && call.Chars > 0 && len(call.Paths) == 1 && slashed(filepath.Dir(call.Paths[0])) == project
}

// facts are what differs between clients: a variable in their agent's shell,
// where a reply's two parts go, and the readings in their two transcripts.
var facts = map[string]struct{ shellEnv, userKey, modelKey, readings, compacted string }{
	"claude":   {"CLAUDECODE=1", "systemMessage", "hookSpecificOutput.additionalContext", "20000", "200000 400000 | 30000 31000"},
	"codex":    {"CODEX_THREAD_ID=t", "systemMessage", "hookSpecificOutput.additionalContext", "10000 20000 30000 40000", "240000 246000 247000 |"},
	"gemini":   {"GEMINI_CLI=1", "systemMessage", "hookSpecificOutput.additionalContext", "10000 20000 30000 40000", "400000 410000 500000 530000 | 9000"},
	"copilot":  {"COPILOT_CLI=1", "message", "additionalContext", "20000", "20000 100000 120000 130000 | 195000"},
	"qwen":     {"QWEN_CODE=1", "systemMessage", "hookSpecificOutput.additionalContext", "20000 23000 24000", "849000 850100 | 9000 9500"},
	"pi":       {"PI_CODING_AGENT=true", "user", "model", "10000 11000 12000", "183500 183600 | 9000 9500"},
	"opencode": {"OPENCODE=1", "user", "model", "", ""},
	"vscode":   {"AI_AGENT=github_copilot_vscode_agent", "systemMessage", "hookSpecificOutput.additionalContext", "", ""},
	"cortex":   {"CORTEX_SESSION_ID=s", "systemMessage", "hookSpecificOutput.additionalContext", "", ""},
	"cursor":   {"CURSOR_AGENT=1", "user_message", "additional_context", "", ""},
}

func forEachAdapter(t *testing.T, test func(t *testing.T, adapter agent.Adapter, name string)) {
	for _, adapter := range registry.All() {
		t.Run(adapter.Name(), func(t *testing.T) { test(t, adapter, adapter.Name()) })
	}
}

func payloadsOf(name string) []string {
	return slices.DeleteFunc(must(filepath.Glob(filepath.Join("testdata", name, "*.json"))), func(path string) bool {
		return strings.Contains(path, "status-line")
	})
}

func fixtureName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".json")
}

func TestContractEvents(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, _ agent.Adapter, name string) {
		for _, role := range roles {
			if role.optional && !hasFixture(name+"/"+role.name+".json") {
				continue
			}
			event := decodedFixture(t, name+"/"+role.name)
			if event.Kind != role.kind || !role.holds(event) || event.SessionID == "" || event.Dir != project || event.SubAgent != (role.name == "sub-agent") {
				t.Errorf("%s decoded to %+v", role.name, event)
			}
		}
		if !decodedFixture(t, name+"/read").Reach.Model {
			t.Error("nothing said after a tool call would reach the model")
		}
	})
}

func TestContractReplies(t *testing.T) {
	reply := agent.Reply{User: "for the \x1b[31muser", Model: "for the \"model\"\n" + strings.Repeat("é", 20_000)}
	forEachAdapter(t, func(t *testing.T, adapter agent.Adapter, name string) {
		for _, path := range payloadsOf(name) {
			event := decodedFixture(t, fixtureName(path))
			same(t, path+" with nothing to say", string(agent.Output(adapter, event, agent.Reply{})), "")
			var user, model string
			for line := range strings.Lines(string(agent.Output(adapter, event, reply))) {
				var keys map[string]json.RawMessage
				if err := json.Unmarshal([]byte(line), &keys); err != nil {
					t.Fatalf("%s: %v", path, err)
				}
				for key := range keys { // any other key might block, or decide a permission
					if key != facts[name].userKey && key != strings.Split(facts[name].modelKey, ".")[0] && key != "type" {
						t.Errorf("%s: the reply has the key %s", path, key)
					}
				}
				if specific := gjson.Get(line, "hookSpecificOutput"); specific.Exists() {
					same(t, path+" hookEventName", specific.Get("hookEventName").Str, event.Name)
				}
				user, model = user+gjson.Get(line, facts[name].userKey).Str, model+gjson.Get(line, facts[name].modelKey).Str
			}
			same(t, path+" reaches the user", user != "", event.Reach.User)
			same(t, path+" reaches the model", model != "", event.Reach.Model)
			if (user != "" && user != "for the user") || (model != "" && !strings.HasPrefix(model, "for the \"model\"\né")) || rawjson.Runes(model) > 10_000 {
				t.Errorf("%s: the user got %q, and the model %d characters", path, user, rawjson.Runes(model))
			}
		}
	})
}

func TestContractBadPayloads(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, _ agent.Adapter, name string) {
		start := fixture(name + "/start.json")
		id := decodedFixture(t, name+"/start").SessionID
		for _, payload := range []string{`{}`, `{"hook_event_name":7}`, strings.ReplaceAll(start, rawjson.Quote(id), "null")} {
			if _, event, err := registry.Decode(name, payload, envOf()); err == nil {
				t.Errorf("%s decoded to %+v", payload, event)
			}
		}
		same(t, "an event from a later client", decoded(t, name, `{"coco":1,"event":"daydream","hook_event_name":"Daydream","session_id":"s"}`).Kind, agent.Ignored)
	})
}

func TestContractTranscripts(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter agent.Adapter, name string) {
		if facts[name].readings == "" {
			// VS Code's has no readings, and a test of its own.
			same(t, "a transcript is named", decodedFixture(t, name+"/read").Transcript != "", name == "vscode")
			return
		}
		for file, want := range map[string]string{"transcript": facts[name].readings, "compacted": facts[name].compacted} {
			content := fixture(name + "/" + file + ".jsonl")
			for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")} {
				events, streamed := replay(t, saved)
				same(t, "whose it is", streamed.Adapter, adapter)
				same(t, file, readings(events), want)
				same(t, "it names its session", slices.ContainsFunc(events, func(event agent.Event) bool { return event.SessionID != "" }), true)
			}
			// A hook may come at any byte.
			var followed []agent.Event
			session := follow(t, name, "")
			for size := 0; size < len(content)+97; size += 97 {
				write(t, session.path, content[:min(size, len(content))])
				followed = append(followed, session.take(agent.Event{})...)
			}
			same(t, file+" as it grows", readings(followed), want)
		}
		calls := must(agent.RecentCalls(adapter, filepath.Join("testdata", name, "transcript.jsonl"), 1<<20))
		if !slices.ContainsFunc(calls, func(call agent.Call) bool {
			return call.Outcome != agent.Pending && call.Kind != agent.OtherCall && call.Chars > 0
		}) {
			t.Errorf("no call was joined with its result: %s", sketch(calls...))
		}
	})
}

func TestContractWindows(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter agent.Adapter, _ string) {
		for _, seen := range []agent.Usage{{}, {Model: "unheard-of"}, {Model: "gpt-5.5"}, {Window: 1}, {Window: 128_000}, {Window: 1_000_000}} {
			window := adapter.Window(seen, "", envOf())
			if window.CompactAt < 0 || window.CompactAt > window.Size || window.Size > window.Nominal || (window.Size == 0) != (window.Source == "") {
				t.Errorf("%+v gives %+v", seen, window)
			}
		}
	})
}

func TestContractCallers(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter agent.Adapter, _ string) {
		for _, other := range registry.All() {
			_, is := adapter.Caller(envOf(facts[other.Name()].shellEnv))
			same(t, "the caller in the shell of "+other.Name(), is, other == adapter)
		}
	})
}
