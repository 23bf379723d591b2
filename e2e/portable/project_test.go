// Package portable plays an agent against the real coco with no shell, so that the same tests
// run on Linux, macOS and Windows. `make folding` and `make wine` run them as on the last two.
package portable

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// binary is the coco under test: E2E_COCO, or else a fresh build.
var binary = os.Getenv("E2E_COCO")

func TestMain(m *testing.M) {
	if binary != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "coco-test-")
	if err == nil {
		build := exec.Command("go", "build", "-trimpath", "-tags", "urfave_cli_no_docs", "-ldflags", "-s -w", "-o", dir, "coco/cmd/coco")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = build.Run()
	}
	if err == nil {
		binary, err = exec.LookPath(filepath.Join(dir, "coco"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build coco:", err)
		os.Exit(1)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

var (
	committed = strings.Repeat("committed\n", 20)
	mine      = strings.Repeat("my uncommitted work\n", 30)
)

// project is a repository with coco installed, in which Claude Code has just started.
type project struct {
	t         *testing.T
	dir, home string
	env       []string
	calls     int
}

// newProject commits the named files.
func newProject(t *testing.T, files ...string) *project {
	t.Helper()
	return newProjectIn(t, os.TempDir(), files...)
}

func newProjectIn(t *testing.T, folder string, files ...string) *project {
	t.Helper()
	t.Parallel()
	root, err := os.MkdirTemp(folder, "coco-")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	p := &project{t: t, dir: filepath.Join(root, "Shop"), home: filepath.Join(root, "home")}
	p.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(root) }) // a detached coco may still have a file open
	p.env = []string{
		"HOME=" + p.home, "USERPROFILE=" + p.home, "LOCALAPPDATA=" + p.home, "APPDATA=" + p.home, "COCO_SLOWDOWN=300", "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + strings.Join([]string{filepath.Dir(binary), p.folderOf("git")}, string(filepath.ListSeparator)),
	}
	for _, name := range []string{"SystemRoot", "PATHEXT", "TEMP"} {
		p.env = append(p.env, name+"="+os.Getenv(name))
	}
	p.write("../home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[advice]\nignoredHook = false\n")
	for _, name := range files {
		p.write(name, committed)
	}
	p.git("init", "--quiet")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message=Start")
	p.coco("install", "claude")
	p.event(event{Name: "SessionStart", Source: "startup"})
	return p
}

func (p *project) folderOf(program string) string {
	path, err := exec.LookPath(program)
	p.check(err)
	return filepath.Dir(path)
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	p.t.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

// want fails unless the file is there, spelled just so, with that content.
func (p *project) want(name, content string) {
	p.t.Helper()
	got, err := os.ReadFile(p.path(name))
	p.check(err)
	if string(got) != content {
		p.t.Errorf("%s holds %.40q, want %.40q", name, got, content)
	}
	entries, err := os.ReadDir(filepath.Dir(p.path(name)))
	p.check(err)
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == filepath.Base(name) }) {
		p.t.Errorf("%+q is spelled otherwise among %v", name, entries)
	}
}

func (p *project) wantGone(name string) {
	p.t.Helper()
	if _, err := os.Lstat(p.path(name)); err == nil {
		p.t.Errorf("%s is still there", name)
	}
}

func (p *project) wantSaid(said, words string) {
	p.t.Helper()
	if !strings.Contains(said, words) {
		p.t.Errorf("coco said %q, want %q in it", said, words)
	}
}

func (p *project) try(input, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (p *project) run(input, program string, args ...string) string {
	p.t.Helper()
	output, err := p.try(input, program, args...)
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, output)
	}
	return output
}

func (p *project) git(args ...string)         { p.t.Helper(); p.run("", "git", args...) }
func (p *project) coco(args ...string) string { p.t.Helper(); return p.run("", binary, args...) }

// event is a payload of Claude Code's.
type event struct {
	Name     string            `json:"hook_event_name"`
	Session  string            `json:"session_id"`
	Dir      string            `json:"cwd"`
	Source   string            `json:"source,omitempty"`
	Prompt   string            `json:"prompt,omitempty"`
	Tool     string            `json:"tool_name,omitempty"`
	CallID   string            `json:"tool_use_id,omitempty"`
	Input    map[string]string `json:"tool_input,omitempty"`
	Duration int               `json:"duration_ms,omitempty"`
}

func (p *project) payload(e event) string {
	e.Session, e.Dir = "s1", p.dir
	encoded, err := json.Marshal(e)
	p.check(err)
	return string(encoded)
}

func (p *project) event(e event) string {
	p.t.Helper()
	return p.run(p.payload(e), binary, "hook", "claude")
}

// call has the agent answer a prompt with one call, and returns what coco said.
func (p *project) call(tool string, input map[string]string, effect func()) string {
	p.t.Helper()
	p.calls++
	p.event(event{Name: "UserPromptSubmit", Prompt: "Add CSV export to orders"})
	call := event{Name: "PreToolUse", Tool: tool, CallID: fmt.Sprint("t", p.calls), Input: input}
	p.event(call)
	effect()
	call.Name, call.Duration = "PostToolUse", 600_000 // longer than the slowest machine takes
	return p.event(call) + p.event(event{Name: "Stop"})
}

// runs is call for a command, whose effect the test has in the shell's place.
func (p *project) runs(tool, command string, effect func()) string {
	p.t.Helper()
	return p.call(tool, map[string]string{"command": command}, effect)
}

func needWindows(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "windows" {
		t.Skip("this is no Windows; `make wine` runs it")
	}
}
