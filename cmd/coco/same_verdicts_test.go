package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// editingSession plays Claude Code in a scratch repository, and really makes its edits.
type editingSession struct {
	t       *testing.T
	dir     string
	env     []string
	replies []string
	// announces is off for an install that has no before-tool entry.
	announces bool
}

func newEditingSession(t *testing.T, announces bool) *editingSession {
	work := t.TempDir()
	env, err := scratchEnv(work)
	if err != nil {
		t.Fatal(err)
	}
	s := &editingSession{t: t, dir: filepath.Join(work, "repo"), env: env, announces: announces}
	if err := os.Mkdir(s.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	s.run("", `git init -q && for f in a b c; do echo old > $f.go; done && echo 'echo "$2" > "$1"' > rewrite.sh &&
		git add -A && git commit -qm Start && coco install --agent claude`)
	return s
}

func (s *editingSession) run(stdin, script string) string {
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env, command.Stdin = s.dir, s.env, strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (s *editingSession) send(event, fields string) {
	payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s1","cwd":%q,%s}`, event, s.dir, fields)
	s.replies = append(s.replies, s.run(payload, "coco hook claude"))
}

func (s *editingSession) call(tool string, input map[string]string, script string) {
	encoded, err := json.Marshal(input)
	if err != nil {
		s.t.Fatal(err)
	}
	fields := fmt.Sprintf(`"tool_name":%q,"tool_input":%s,"tool_use_id":"t%d"`, tool, encoded, len(s.replies))
	if s.announces {
		s.send("PreToolUse", fields)
	}
	s.run("", script)
	s.send("PostToolUse", fields+`,"tool_response":{"stdout":""}`)
}

// verdicts is what hatch, ctx, watch, the report and the brief each make of the session.
func (s *editingSession) verdicts() string {
	pick := func(command, path string) string {
		return gjson.Get(s.run("", "coco "+command+" --json"), path+"|@ugly").Raw
	}
	_, changed, _ := strings.Cut(s.run("", "coco resume"), "## Files")
	changed, _, _ = strings.Cut(changed, "\n## Git")
	return strings.Join([]string{
		pick("hatch", "[level,checks.progress.status,checks.files,checks.scope]"), pick("ctx", "findings.#.rule"), pick("watch", "kept"),
		pick("report", "[files,asked.#.edits,notices.#.kind]"), changed,
	}, "\n")
}

func TestAnEditCountsAlikeHoweverItIsMade(t *testing.T) {
	play := func(t *testing.T, announces bool, command string) string {
		s := newEditingSession(t, announces)
		s.send("UserPromptSubmit", `"prompt":"Fix the login timeout"`)
		s.run("", "coco hatch scope docs")
		for _, edit := range [][2]string{{"b.go", "new"}, {"c.go", "new"}, {"a.go", "one"}, {"a.go", "two"}, {"a.go", "one"}, {"a.go", "two"}} {
			if command == "" {
				s.call("Write", map[string]string{"file_path": filepath.Join(s.dir, edit[0]), "content": edit[1]}, "sh rewrite.sh "+edit[0]+" "+edit[1])
				continue
			}
			line := fmt.Sprintf(command, edit[0], edit[1])
			s.call("Bash", map[string]string{"command": line}, line)
		}
		s.send("Stop", `"last_assistant_message":"Done."`)
		s.run("", "echo theirs > b.go")
		s.send("UserPromptSubmit", `"prompt":"Go on"`)
		return s.verdicts()
	}
	byTool := play(t, true, "")
	for _, want := range []string{`"degraded",{"status":"degraded","evidence":"changed by someone else: b.go"}`, "3 of 3 edited files outside", "\n2\n", "c.go"} {
		if !strings.Contains(byTool, want) {
			t.Fatalf("the edit tool's verdicts lack %s:\n%s", want, byTool)
		}
	}
	for name, command := range map[string]string{
		"sed": "sed -i.old s/.*/%[2]s/ %[1]s && rm %[1]s.old", "heredoc": "cat > %s <<'EOF'\n%s\nEOF", "script": "sh rewrite.sh %s %s",
	} {
		for _, announces := range []bool{true, false} {
			t.Run(fmt.Sprint(name, "/announced=", announces), func(t *testing.T) {
				t.Parallel()
				got := play(t, announces, command)
				if got != byTool {
					t.Errorf("got\n%s\nwant, as by the edit tool\n%s", got, byTool)
				}
			})
		}
	}
}
