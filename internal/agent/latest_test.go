package agent_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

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
	quoted := rawjson.Quote(dir)
	claude := func(cwd string) string {
		return `{"type":"mode","sessionId":"s"}` + "\n" + `{"type":"user","uuid":"u","sessionId":"s","cwd":` + cwd + `,"message":{"content":"hi"}}`
	}
	codex := func(fields string) string { return `{"type":"session_meta","payload":{"id":"s",` + fields + "}}\n" }
	pi := func(cwd string) string { return `{"type":"session","id":"s","cwd":` + cwd + "}" }
	const gemini = `{"sessionId":"s","projectHash":"0"}`
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(dir)))
	for i, file := range []struct {
		name, content string
		counts        bool
	}{
		{".claude/projects/-home-dev-my-app-v2/a.jsonl", claude(quoted), true},
		{".claude/projects/-home-dev-my-app-v2/a/subagents/b.jsonl", claude(quoted), false},
		{".claude/projects/-home-dev-my-app-v2/empty.jsonl", "", false},
		{".claude/projects/-home-dev-my-app-v2/twin.jsonl", claude(`"/home/dev/my_app_v2"`), false},
		{".claude/projects/any-name/c.jsonl", claude(quoted), true},
		{".codex/sessions/2026/01/02/rollout-a.jsonl", codex(`"cwd":` + quoted), true},
		{".codex/sessions/2026/01/02/rollout-b.jsonl", codex(`"cwd":"/other"`), false},
		{".codex/sessions/2026/01/02/rollout-c.jsonl", codex(`"cwd":` + quoted + `,"source":{"subagent":{}}`), false},
		{".codex/sessions/2026/01/02/rollout-d.jsonl.zst", zstdOf(codex(`"cwd":` + quoted)), true},
		{".codex/archived_sessions/rollout-e.jsonl", codex(`"cwd":` + quoted), true},
		{".gemini/tmp/my-app/chats/session-a.jsonl", gemini, true},
		{".gemini/tmp/other/chats/session-b.jsonl", gemini, false},
		{".gemini/tmp/" + hash + "/chats/session-c.json", `{"sessionId":"s","projectHash":"0","messages":[]}`, true},
		{".copilot/session-state/a/events.jsonl", `{"type":"session.start","data":{"sessionId":"s","context":{"cwd":` + quoted + "}}}", true},
		{".qwen/projects/-home-dev-my-app-v2/chats/a.jsonl", `{"uuid":"u","sessionId":"s","type":"user","cwd":` + quoted + `,"message":{"parts":[]}}`, true},
		{".pi/agent/sessions/--home-dev-my app.v2--/a.jsonl", pi(quoted), true},
		{".pi/agent/sessions/--home-dev-my app.v2--/b.jsonl", pi(`"/home/dev-my app.v2"`), false},
		{".codex/sessions/2025/01/01/rollout-resumed.jsonl", codex(`"cwd":` + quoted), true},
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

func zstdOf(content string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(content), nil))
}

func latestOf(dir string, env agent.Env) string {
	return cmp.Or(registry.LatestTranscripts(env, dir)...)
}
