package agent

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestWindows(t *testing.T) {
	million, codexSeen := Usage{Window: 1_000_000}, Usage{Window: 258_400}
	const local, codexConfig, geminiSettings = "repo/.claude/settings.local.json", "home/.codex/config.toml", "repo/.gemini/settings.json"
	for _, test := range []struct {
		agent              string
		seen               Usage
		env, file, content string
		want               Window
	}{
		{agent: "claude", seen: million, want: Window{400_000, 1_000_000, 367_000, FromReported}},
		{agent: "claude", seen: Usage{Model: "claude-opus-5-5", ClientVersion: "2.1.296"}, want: Window{1_000_000, 1_000_000, 967_000, FromModel}},
		{agent: "claude", seen: Usage{Model: "claude-opus-5-5", ClientVersion: "2.1.1000"}, want: Window{400_000, 1_000_000, 367_000, FromModel}},
		{agent: "claude", seen: Usage{Model: "claude-opus-4-6"}, want: Window{200_000, 200_000, 167_000, FromModel}},
		{agent: "claude", seen: Usage{Model: "claude-sonnet-4-5[1m]"}, want: Window{1_000_000, 1_000_000, 0, FromModel}},
		{agent: "claude", seen: Usage{Model: "unheard-of"}},
		{agent: "claude", seen: Usage{Model: "claude-opus-5-6"}, env: "CLAUDE_CODE_DISABLE_1M_CONTEXT=1", want: Window{200_000, 200_000, 167_000, FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", want: Window{300_000, 1_000_000, 267_000, FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=50000", want: Window{100_000, 1_000_000, 67_000, FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=lots", want: Window{400_000, 1_000_000, 367_000, FromReported}},
		{agent: "claude", seen: Usage{Window: 200_000}, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", want: Window{200_000, 200_000, 167_000, FromReported}},
		{agent: "claude", seen: million, env: "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50", want: Window{1_000_000, 1_000_000, 490_000, FromReported}},
		{agent: "claude", seen: million, env: "DISABLE_AUTO_COMPACT=1", want: Window{1_000_000, 1_000_000, 0, FromReported}},
		{agent: "claude", seen: million, file: local, content: `{"autoCompactEnabled":false}`, want: Window{1_000_000, 1_000_000, 0, FromReported}},
		{agent: "claude", seen: million, file: local, content: "\ufeff// mine\r\n{\"autoCompactWindow\":250000,}", want: Window{250_000, 1_000_000, 217_000, FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", file: local, content: `{"autoCompactWindow":250000}`, want: Window{300_000, 1_000_000, 267_000, FromClient}},
		{agent: "claude", seen: million, file: local, content: `{"autoCompactWindow":`, want: Window{400_000, 1_000_000, 367_000, FromReported}},

		{agent: "codex", seen: codexSeen, want: Window{258_400, 272_000, 244_800, FromReported}},
		{agent: "codex", seen: Usage{Model: "gpt-6.3-astra"}, want: Window{258_400, 272_000, 244_800, FromModel}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "model_auto_compact_token_limit = 100_000 # early\r\n", want: Window{100_000, 272_000, 100_000, FromClient}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "model_auto_compact_token_limit = 900000", want: Window{258_400, 272_000, 244_800, FromReported}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "[profiles.x]\nmodel_auto_compact_token_limit = 1000", want: Window{258_400, 272_000, 244_800, FromReported}},

		{agent: "gemini", seen: Usage{Model: "gemini-2.5-pro"}, want: Window{524_288, 1_048_576, 524_288, FromModel}},
		{agent: "gemini", seen: Usage{Model: "gemma-4-31b-it"}, want: Window{128_000, 256_000, 128_000, FromModel}},
		{agent: "gemini", file: geminiSettings, content: `{"model":{"compressionThreshold":0.8}} // later`, want: Window{838_860, 1_048_576, 838_860, FromClient}},
		{agent: "gemini", file: geminiSettings, content: `{"model":{"compressionThreshold":80}}`, want: Window{1_048_576, 1_048_576, 1_048_576, FromClient}},

		{agent: "copilot", seen: Usage{Window: 128_000}, want: Window{128_000, 128_000, 102_400, FromReported}},
		{agent: "copilot", seen: Usage{Model: "claude-opus-5-6"}},
		{agent: "cursor", seen: Usage{Model: "claude-opus-5-6"}},
		{agent: "cursor", seen: Usage{Window: 128_000}, want: Window{128_000, 128_000, 0, FromReported}},
	} {
		root := t.TempDir()
		if test.file != "" {
			write(t, filepath.Join(root, test.file), test.content)
		}
		got := must(Named(test.agent)).Window(test.seen, filepath.Join(root, "repo"), envOf("HOME="+filepath.Join(root, "home"), test.env))
		same(t, fmt.Sprint(test.agent, test.seen, test.env, test.content), got, test.want)
	}
}

func TestStatusLine(t *testing.T) {
	const id = "07d39872-9def-4352-95eb-93d4afa5744d"
	want := StatusLine{
		SessionID: id, Dir: project, Transcript: "/home/dev/.claude/projects/-home-dev-project/" + id + ".jsonl",
		Usage: Usage{Window: 1_000_000, Model: "claude-opus-5-6", ClientVersion: "2.1.358"},
	}
	got, _ := DecodeStatusLine(fixture("claude/status-line-early.json"))
	same(t, "before the first reply", got, want)

	want.Usage.Tokens, want.Window = 70_000, Window{400_000, 1_000_000, 367_000, FromClient}
	payload := fixture("claude/status-line.json")
	got, ok := DecodeStatusLine(payload)
	same(t, "at 18%", got, want)
	same(t, "it is one", ok, true)
	for _, other := range []string{"", "[]", "{}", strings.TrimSuffix(payload, "}\n")} {
		_, ok := DecodeStatusLine(other)
		same(t, other, ok, false)
	}
}

func TestImpliedWindow(t *testing.T) {
	for _, size := range []int{100_000, 200_000, 250_000, 400_000, 1_000_000} {
		for tokens := 500; tokens < size; tokens += 500 {
			percent := float64((tokens*200/size + 1) / 2)
			got := impliedWindow(Usage{Tokens: tokens, Window: 1_000_000}, percent)
			if got != size && (got != 0 || (percent >= 10 && percent < 100)) {
				t.Fatalf("%d tokens at %v%% of %d gave %d", tokens, percent, size, got)
			}
		}
	}
}
