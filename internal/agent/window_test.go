package agent_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/registry"
)

func TestWindows(t *testing.T) {
	million, codexSeen := agent.Usage{Window: 1_000_000}, agent.Usage{Window: 258_400}
	const local, codexConfig, geminiSettings = "repo/.claude/settings.local.json", "home/.codex/config.toml", "repo/.gemini/settings.json"
	for _, test := range []struct {
		agent              string
		seen               agent.Usage
		env, file, content string
		want               agent.Window
	}{
		{agent: "claude", seen: million, want: agent.Window{Size: 400_000, Nominal: 1_000_000, CompactAt: 367_000, Source: agent.FromReported}},
		{agent: "claude", seen: agent.Usage{Model: "claude-opus-5-5", ClientVersion: "2.1.296"}, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 967_000, Source: agent.FromModel}},
		{agent: "claude", seen: agent.Usage{Model: "claude-opus-5-5", ClientVersion: "2.1.1000"}, want: agent.Window{Size: 400_000, Nominal: 1_000_000, CompactAt: 367_000, Source: agent.FromModel}},
		{agent: "claude", seen: agent.Usage{Model: "claude-opus-4-6"}, want: agent.Window{Size: 200_000, Nominal: 200_000, CompactAt: 167_000, Source: agent.FromModel}},
		{agent: "claude", seen: agent.Usage{Model: "claude-sonnet-4-5[1m]"}, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 0, Source: agent.FromModel}},
		{agent: "claude", seen: agent.Usage{Model: "unheard-of"}},
		{agent: "claude", seen: agent.Usage{Model: "claude-opus-5-6"}, env: "CLAUDE_CODE_DISABLE_1M_CONTEXT=1", want: agent.Window{Size: 200_000, Nominal: 200_000, CompactAt: 167_000, Source: agent.FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", want: agent.Window{Size: 300_000, Nominal: 1_000_000, CompactAt: 267_000, Source: agent.FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=50000", want: agent.Window{Size: 100_000, Nominal: 1_000_000, CompactAt: 67_000, Source: agent.FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=lots", want: agent.Window{Size: 400_000, Nominal: 1_000_000, CompactAt: 367_000, Source: agent.FromReported}},
		{agent: "claude", seen: agent.Usage{Window: 200_000}, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", want: agent.Window{Size: 200_000, Nominal: 200_000, CompactAt: 167_000, Source: agent.FromReported}},
		{agent: "claude", seen: million, env: "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50", want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 490_000, Source: agent.FromReported}},
		{agent: "claude", seen: million, env: "DISABLE_AUTO_COMPACT=1", want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 0, Source: agent.FromReported}},
		{agent: "claude", seen: million, file: local, content: `{"autoCompactEnabled":false}`, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 0, Source: agent.FromReported}},
		{agent: "claude", seen: million, file: local, content: "\ufeff// mine\r\n{\"autoCompactWindow\":250000,}", want: agent.Window{Size: 250_000, Nominal: 1_000_000, CompactAt: 217_000, Source: agent.FromClient}},
		{agent: "claude", seen: million, env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", file: local, content: `{"autoCompactWindow":250000}`, want: agent.Window{Size: 300_000, Nominal: 1_000_000, CompactAt: 267_000, Source: agent.FromClient}},
		{agent: "claude", seen: million, file: local, content: `{"autoCompactWindow":`, want: agent.Window{Size: 400_000, Nominal: 1_000_000, CompactAt: 367_000, Source: agent.FromReported}},

		{agent: "codex", seen: codexSeen, want: agent.Window{Size: 258_400, Nominal: 272_000, CompactAt: 244_800, Source: agent.FromReported}},
		{agent: "codex", seen: agent.Usage{Model: "gpt-6.3-astra"}, want: agent.Window{Size: 258_400, Nominal: 272_000, CompactAt: 244_800, Source: agent.FromModel}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "model_auto_compact_token_limit = 100_000 # early\r\n", want: agent.Window{Size: 100_000, Nominal: 272_000, CompactAt: 100_000, Source: agent.FromClient}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "model_auto_compact_token_limit = 900000", want: agent.Window{Size: 258_400, Nominal: 272_000, CompactAt: 244_800, Source: agent.FromReported}},
		{agent: "codex", seen: codexSeen, file: codexConfig, content: "[profiles.x]\nmodel_auto_compact_token_limit = 1000", want: agent.Window{Size: 258_400, Nominal: 272_000, CompactAt: 244_800, Source: agent.FromReported}},

		{agent: "gemini", seen: agent.Usage{Model: "gemini-2.5-pro"}, want: agent.Window{Size: 524_288, Nominal: 1_048_576, CompactAt: 524_288, Source: agent.FromModel}},
		{agent: "gemini", seen: agent.Usage{Model: "gemma-4-31b-it"}, want: agent.Window{Size: 128_000, Nominal: 256_000, CompactAt: 128_000, Source: agent.FromModel}},
		{agent: "gemini", file: geminiSettings, content: `{"model":{"compressionThreshold":0.8}} // later`, want: agent.Window{Size: 838_860, Nominal: 1_048_576, CompactAt: 838_860, Source: agent.FromClient}},
		{agent: "gemini", file: geminiSettings, content: `{"model":{"compressionThreshold":80}}`, want: agent.Window{Size: 1_048_576, Nominal: 1_048_576, CompactAt: 1_048_576, Source: agent.FromClient}},

		{agent: "copilot", seen: agent.Usage{Window: 128_000}, want: agent.Window{Size: 128_000, Nominal: 128_000, CompactAt: 102_400, Source: agent.FromReported}},
		{agent: "copilot", seen: agent.Usage{Model: "claude-opus-5-6"}},
		{agent: "opencode", seen: agent.Usage{Window: 200_000, CompactAt: 168_000}, want: agent.Window{Size: 200_000, Nominal: 200_000, CompactAt: 168_000, Source: agent.FromReported}},
		{agent: "qwen", seen: million, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 850_000, Source: agent.FromReported}},
		{agent: "qwen", seen: agent.Usage{Window: 128_000}, want: agent.Window{Size: 128_000, Nominal: 128_000, CompactAt: 95_000, Source: agent.FromReported}},
		{agent: "qwen", seen: million, file: "repo/.qwen/settings.json", content: `{"context":{"autoCompactThreshold":0.5}}`, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 500_000, Source: agent.FromReported}},
		{agent: "pi", seen: million, file: "repo/.pi/settings.json", content: `{"compaction":{"reserveTokens":100000}}`, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 900_000, Source: agent.FromReported}},
		{agent: "pi", seen: million, file: "home/.pi/agent/settings.json", content: `{"compaction":{"enabled":false}}`, want: agent.Window{Size: 1_000_000, Nominal: 1_000_000, CompactAt: 0, Source: agent.FromReported}},
		{agent: "pi", seen: agent.Usage{Model: "own"}, file: "home/.pi/agent/models.json", content: `{"providers":{"a":{},"b":{"models":[{"id":"own","contextWindow":64000}]}}}`, want: agent.Window{Size: 64_000, Nominal: 64_000, CompactAt: 47_616, Source: agent.FromReported}},
		{agent: "cursor", seen: agent.Usage{Model: "claude-opus-5-6"}},
		{agent: "cursor", seen: agent.Usage{Window: 128_000}, want: agent.Window{Size: 128_000, Nominal: 128_000, CompactAt: 0, Source: agent.FromReported}},
	} {
		root := t.TempDir()
		if test.file != "" {
			write(t, filepath.Join(root, test.file), test.content)
		}
		got := must(registry.Named(test.agent)).Window(test.seen, filepath.Join(root, "repo"), envOf("HOME="+filepath.Join(root, "home"), test.env))
		same(t, fmt.Sprint(test.agent, test.seen, test.env, test.content), got, test.want)
	}
}

func TestStatusLine(t *testing.T) {
	const id = "07d39872-9def-4352-95eb-93d4afa5744d"
	want := agent.StatusLine{
		SessionID: id, Dir: project, Transcript: "/home/dev/.claude/projects/-home-dev-project/" + id + ".jsonl",
		Usage: agent.Usage{Window: 1_000_000, Model: "claude-opus-5-6", ClientVersion: "2.1.358"},
	}
	got, _ := claude.DecodeStatusLine(fixture("claude/status-line-early.json"))
	same(t, "before the first reply", got, want)

	want.Usage.Tokens, want.Window = 70_000, agent.Window{Size: 400_000, Nominal: 1_000_000, CompactAt: 367_000, Source: agent.FromClient}
	payload := fixture("claude/status-line.json")
	got, ok := claude.DecodeStatusLine(payload)
	same(t, "at 18%", got, want)
	same(t, "it is one", ok, true)
	for _, other := range []string{"", "[]", "{}", strings.TrimSuffix(payload, "}\n")} {
		_, ok := claude.DecodeStatusLine(other)
		same(t, other, ok, false)
	}
}

func TestClaudesWindowForOtherModelsAndVersions(t *testing.T) {
	for _, test := range []struct {
		model, version, env string
		reported            int
		size, compactAt     int
	}{
		{model: "acme-coder", reported: 1_000_000, size: 1_000_000, compactAt: 967_000},
		{model: "acme-coder", env: "CLAUDE_CODE_MAX_CONTEXT_TOKENS=64k", size: 64_000, compactAt: 31_000},
		{model: "gpt-5.5"},
		{model: "claude-haiku-4-5", version: "2.1.358", size: 200_000},
		{model: "claude-haiku-4-5", version: "2.1.71", size: 200_000, compactAt: 167_000},
		{model: "claude-opus-4-7", version: "2.1.111", size: 200_000, compactAt: 167_000},
		{model: "claude-opus-4-8", version: "2.1.160", size: 1_000_000, compactAt: 967_000},
		{model: "claude-opus-5-6", env: "DISABLE_AUTO_COMPACT=yes", size: 1_000_000},
		{model: "claude-sonnet-5-6", size: 150_000, compactAt: 117_000},
	} {
		project := t.TempDir()
		write(t, filepath.Join(project, ".claude/settings.json"), `{"modelSettings":{"claude-sonnet-5-6":{"autoCompactWindow":150000}}}`)
		got := claude.Adapter{}.Window(agent.Usage{Model: test.model, ClientVersion: test.version, Window: test.reported}, project, envOf(test.env))
		same(t, fmt.Sprint(test), [2]int{got.Size, got.CompactAt}, [2]int{test.size, test.compactAt})
	}
}
