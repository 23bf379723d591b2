package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

func FuzzDecode(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*/*.json")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	transcript := filepath.Join(f.TempDir(), "chats", "none.jsonl")
	f.Fuzz(func(t *testing.T, payload string) {
		claude.DecodeStatusLine(payload)
		if !json.Valid([]byte(payload)) {
			return
		}
		for _, name := range registry.Names() {
			adapter, event, err := registry.Decode(name, withTranscript(payload, transcript), envOf())
			if err != nil {
				continue
			}
			if needsCall := event.Kind == agent.AfterTool || event.Kind == agent.PermissionAsked || event.Kind == agent.BeforeTool; needsCall != (len(event.Calls) > 0) {
				t.Errorf("%s: %+v", name, event)
			}
			for _, call := range event.Calls {
				if (call.Outcome == agent.Pending) == (event.Kind == agent.AfterTool) {
					t.Errorf("%s: %+v", name, event)
				}
			}
			for line := range strings.Lines(string(agent.Output(adapter, event, agent.Reply{User: payload, Model: event.Prompt}))) {
				if !json.Valid([]byte(line)) {
					t.Errorf("%s replied %q", name, line)
				}
			}
		}
	})
}

func FuzzTranscriptLine(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*/*.jsonl")) {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, adapter := range registry.All() {
			_, _ = agent.Replay([]agent.Adapter{adapter}, strings.NewReader(line), func(_ agent.Adapter, event agent.Event) {
				_, whole := rawjson.Object(line)
				if event.Usage.Tokens < 0 || event.Usage.Window < 0 || (!whole && !strings.Contains(line, "\n")) {
					t.Errorf("%s read %+v", adapter.Name(), event)
				}
			})
		}
	})
}

func FuzzIsWhole(f *testing.F) {
	for _, seed := range []string{`{}`, `{"a":"\\"}`, `{"a":"\"}"}`, `{"a":[{"b":"}"}]}`, `{}{}`, `{"`, strings.Repeat("{", 5000) + "}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		whole, object := rawjson.IsWhole(s), strings.TrimSpace(s)
		if !json.Valid([]byte(s)) {
			return
		}
		same(t, "an object is whole", whole, object[0] == '{')
		for end := range min(len(object), 500) {
			same(t, "its start is whole", rawjson.IsWhole(object[:end]), false)
		}
	})
}

func FuzzLinesBackward(f *testing.F) {
	f.Add("a\n\nbc\nd", uint16(0))
	f.Add("a\nb\n", uint16(agent.ChunkSize-2))
	f.Fuzz(func(t *testing.T, piece string, padding uint16) {
		content := piece + strings.Repeat("x", int(padding)) + piece
		var got []string
		err := agent.EachLineBackward(strings.NewReader(content), 0, int64(len(content)), nil, func(line string, start int64) bool {
			same(t, "the line is at its offset", strings.HasPrefix(content[start:], line), true)
			got = append(got, line)
			return true
		})
		slices.Reverse(got)
		if want := slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool { return line == "" }); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %d lines (%v), want %d", len(got), err, len(want))
		}
	})
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"", "a\nb\t\"c\"\\", "\x1b[0m é 🙂 <\n", "\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			object, whole := rawjson.Object(string(must(json.Marshal(map[string]string{"key": text}))))
			same(t, "it is whole", whole, true)
			same(t, "the text", object.Text("key"), text)
		}
	})
}
