package agent_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

func TestLatestTranscript(t *testing.T) {
	const dir = "/home/dev/my app.v2"
	home := filepath.Join(t.TempDir(), "[me]")
	env := envOf("HOME=" + home)
	write(t, filepath.Join(home, ".gemini/projects.json"), `{"projects":{"/other":"other",`+rawjson.Quote(dir)+`:"my-app"}}`)
	want := ""
	same(t, "with none", latestOf(dir, env), want)
	for i, file := range []struct {
		name, content string
		counts        bool
	}{
		{".claude/projects/-home-dev-my-app-v2/a.jsonl", "{}", true},
		{".claude/projects/-home-dev-my-app-v2/a/subagents/b.jsonl", "{}", false},
		{".claude/projects/-home-dev-my-app-v2/empty.jsonl", "", false},
		{".claude/projects/-home-dev-my-app-v2-old/c.jsonl", "{}", false},
		{".codex/sessions/2026/01/02/rollout-a.jsonl", `{"payload":{"cwd":` + rawjson.Quote(dir) + "}}\n", true},
		{".codex/sessions/2026/01/02/rollout-b.jsonl", `{"payload":{"cwd":"/other"}}`, false},
		{".codex/sessions/2026/01/02/rollout-c.jsonl", `{"payload":{"cwd":` + rawjson.Quote(dir) + `,"source":{"subagent":{}}}}`, false},
		{".gemini/tmp/my-app/chats/session-a.jsonl", "{}", true},
		{".gemini/tmp/other/chats/session-b.jsonl", "{}", false},
		{".copilot/session-state/a/events.jsonl", `{"data":{"context":{"cwd":` + rawjson.Quote(dir) + "}}}", true},
		{".qwen/projects/-home-dev-my-app-v2/chats/a.jsonl", "{}", true},
		{".qwen/projects/-home-dev-my-app-v2/subagents/a/agent-b.jsonl", "{}", false},
		{".pi/agent/sessions/--home-dev-my app.v2--/a.jsonl", "{}", true},
		{".pi/agent/sessions/--other--/b.jsonl", "{}", false},
		{".codex/sessions/2025/01/01/rollout-resumed.jsonl", `{"payload":{"cwd":` + rawjson.Quote(dir) + "}}", true},
	} {
		path, at := write(t, filepath.Join(home, file.name), file.content), time.Unix(1e9+int64(i), 0)
		if err := os.Chtimes(path, at, at); err != nil {
			t.Fatal(err)
		}
		if file.counts {
			want = path
		}
		same(t, "after "+file.name, latestOf(dir, env), want)
	}
	same(t, "without a home", latestOf(dir, envOf()), "")
}

func TestLatestTranscriptOfALongPath(t *testing.T) {
	config := t.TempDir()
	want := write(t, filepath.Join(config, "projects", "-"+strings.Repeat("a", 199)+"-1x2y", "s.jsonl"), "{}")
	same(t, "the transcript", latestOf("/"+strings.Repeat("a", 230), envOf("CLAUDE_CONFIG_DIR="+config)), want)
}

func latestOf(dir string, env agent.Env) string {
	return cmp.Or(registry.LatestTranscripts(env, dir)...)
}
